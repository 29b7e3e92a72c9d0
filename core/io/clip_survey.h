// A first pass over a video, in bounded memory: how sharp each frame is, and how far the camera has come.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "core/base/progress.h"

namespace gradina {

struct Moment {
    int index = 0;  // of the frame in its video, from 0
    std::int64_t stamp = 0;
    double seconds = 0;
    double sharpness = 0;
    double travel = 0;  // parallax so far, plus a share of plain image motion, in picture diagonals; never falls
};

struct ClipSurvey {
    std::vector<Moment> moments;     // the undamaged frames in the range; at least one
    std::vector<std::string> notes;  // on what was lost
};

ClipSurvey survey_clip(const std::filesystem::path& path, double from_seconds, double to_seconds,
                       const Progress& progress);

}  // namespace gradina

// Picks a clip's frames: the sharpest of each equal stretch of the camera's travel.
#pragma once

#include <utility>
#include <vector>

#include "core/io/clip_survey.h"

namespace gradina {

struct ChosenFrame {
    Moment moment;         // with its sharpness relative to the clip's median
    bool blurred = false;  // far softer than the frames round it
};

// How many frames serve a capture whose clips travel this far in all.
int frames_for_travel(double travel);

// At most `count` frames, in order. Fewer if the camera outruns the frame rate or hardly moves.
std::vector<ChosenFrame> choose_frames(const std::vector<Moment>& moments, int count);

// From the first on, whatever their quality. Throws an Error if that is more than can be solved.
std::vector<ChosenFrame> every_nth_frame(const std::vector<Moment>& moments, int stride);

// The first and last second of each run of frames that are all much softer than the rest of the clip.
std::vector<std::pair<double, double>> soft_stretches(const std::vector<ChosenFrame>& frames);

}  // namespace gradina

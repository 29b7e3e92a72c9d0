// From what the user shot to a capture folder. The originals are only read.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <vector>

#include "core/base/progress.h"
#include "core/io/capture.h"

namespace gradina {

// The part of a video to use, in seconds.
struct Trim {
    double from = 0;
    std::optional<double> to;

    friend bool operator==(const Trim&, const Trim&) = default;
};

struct ImportOptions {
    std::filesystem::path masks;  // a folder of masks named as the photos or frames are; empty for none
    MaskUse mask_use = MaskUse::subject;
    int frames = 0;           // how many to take from the videos; 0 lets the camera's motion decide
    double from_seconds = 0;  // the part of each video to use
    std::optional<double> to_seconds;
    std::map<int, Trim> trims;  // for single videos, by Frame::clip, in place of that part
    int stride = 0;             // takes every so many frames of a video, in place of `frames`; 0 for none

    [[nodiscard]] Trim trim_of(int clip) const {
        return trims.contains(clip) ? trims.at(clip) : Trim{from_seconds, to_seconds};
    }

    friend bool operator==(const ImportOptions&, const ImportOptions&) = default;
};

// The inputs are videos, photos and folders of them, or one posed data set. `folder` is replaced once all is written.
// Each of the capture's notes is also sent to `progress`.
Capture import_capture(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& folder,
                       const ImportOptions& options, const Progress& progress);

// Every file that importing would read, in a fixed order. Throws an Error if an input is of no known kind.
std::vector<std::filesystem::path> source_files(const std::vector<std::filesystem::path>& inputs,
                                                const ImportOptions& options);

}  // namespace gradina

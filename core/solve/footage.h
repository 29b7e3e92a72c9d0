// The frames of a capture that a solve works on, with their masks.
#pragma once

#include <memory>
#include <vector>

#include "core/io/capture.h"
#include "core/solve/nearest.h"

namespace cv {
class Mat;
}

namespace gradina {

class Backdrop;

// Its readers may be called from any thread. The capture must outlive it.
struct Footage {
    const Capture& capture;
    FindNearest find = find_nearest;                         // among their features
    std::vector<int> chosen;                                 // indices into the capture's frames
    std::vector<std::shared_ptr<const Backdrop>> backdrops;  // for each lens; null unless it shot a turntable

    [[nodiscard]] int size() const { return static_cast<int>(chosen.size()); }
    [[nodiscard]] const Frame& frame(int index) const { return capture.frames[chosen[index]]; }

    [[nodiscard]] cv::Mat colour(int index) const;
    [[nodiscard]] cv::Mat grey(int index) const;

    // The frame's mask (see core/io/capture.h) with the backdrop added; empty if there is neither.
    [[nodiscard]] cv::Mat levels(int index, const cv::Mat& colour) const;

    // Looks for a fixed backdrop behind something that moves. If `certain`, a plain one also counts.
    bool find_backdrops(bool certain);
};

}  // namespace gradina

// Turns a frame into the pinhole view that training sees.
#pragma once

#include <opencv2/core/mat.hpp>

#include "core/io/lens.h"

namespace gradina {

struct ViewPixels {
    cv::Mat colour;  // black on the backdrop, so that the subject's outline is known
    cv::Mat alpha;   // as in a view's Rgba; 0 with no source pixel, where masked, and along the backdrop's edge
};

// The view has the lens's own pinhole, at `scale` (up to 1) times its size.
Pinhole view_pinhole(const Lens& lens, double scale);

class Undistorter {
public:
    Undistorter(const Lens& lens, double scale);

    // `levels` is a stored mask (see core/io/capture.h), or empty. `shifts` are from shutter_shifts, or empty.
    [[nodiscard]] ViewPixels operator()(const cv::Mat& colour, const cv::Mat& levels, const cv::Mat& shifts) const;

private:
    cv::Size size_;
    cv::Mat source_;  // each pixel's position in the frame; empty if the lens does not distort
};

}  // namespace gradina

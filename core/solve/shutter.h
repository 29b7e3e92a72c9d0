// Rolling shutter: a video's rows are read one after another while the hand shakes. Each frame gets a steady turn of
// its own for that time, which a warp can undo whatever the depth. A frame's pose is that of its middle row.
#pragma once

#include <filesystem>

#include "core/base/progress.h"
#include "core/solve/bundle.h"

namespace cv {
class Mat;
}

namespace gradina {

// If such turns explain clearly more than a global shutter does, the result has each shot's spin, cameras fitted anew,
// and sightings moved to where a global shutter would put them. Otherwise it is the bundle as it was.
Bundle fit_shutter(const Bundle& bundle, const std::filesystem::path& scratch, const Progress& progress);

// For each pixel of a view, how far from its place the spin put it: two floats, in pixels.
cv::Mat shutter_shifts(const Vec3d& spin, const Pinhole& view);

}  // namespace gradina

// SIFT features (Lowe, 2004) with RootSIFT descriptors (Arandjelovic and Zisserman, 2012).
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/io/lens.h"
#include "core/scene/image.h"

namespace cv {
class Mat;
}

namespace gradina {

using Descriptor = std::array<std::uint8_t, 128>;  // of length 512

// What a descriptor describes. One position can have several, at different angles.
struct Patch {
    int position = 0;
    float size = 0;
    float angle = 0;  // in radians, from the picture's x axis towards its y axis
};

struct Features {
    std::vector<Pixel> pixels;  // distinct positions in the frame
    std::vector<Rgba> colours;  // one for each position

    std::vector<Descriptor> descriptors;  // the largest features first
    std::vector<Patch> patches;           // one for each descriptor

    double unit = 1;  // the size in frame pixels of a pixel that the detector saw
};

struct FeatureEffort {
    double pixels = 0;  // the frame is shrunk to this many
    int most_features = 0;
};

// `levels` is a stored mask (see core/io/capture.h), or empty.
Features detect_features(const cv::Mat& colour, const cv::Mat& levels, const FeatureEffort& effort);

}  // namespace gradina

// A real lens: a pinhole and its distortion, in OpenCV's two models. Pixel positions are as in core/scene/camera.h.
#pragma once

#include <array>

#include "core/scene/camera.h"

namespace gradina {

struct Pixel {
    double x = 0;
    double y = 0;
};

struct Lens {
    Pinhole pinhole;
    bool fisheye = false;
    std::array<double, 6> k{};  // radial; k[3] to k[5] divide, but in a fisheye k[0] to k[3] scale the angle
    std::array<double, 2> p{};  // tangential; none in a fisheye

    // Where a point in front of the camera, given in its frame, falls in the photo.
    [[nodiscard]] Pixel project(const Vec3d& point) const;

    // The point at depth 1 behind a position in the photo.
    [[nodiscard]] Vec3d ray(const Pixel& pixel) const;

    [[nodiscard]] bool distorts() const { return *this != Lens{pinhole}; }

    friend bool operator==(const Lens&, const Lens&) = default;
};

}  // namespace gradina

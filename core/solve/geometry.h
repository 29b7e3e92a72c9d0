// Small fits to lines, points and directions.
#pragma once

#include <span>

#include "core/math/vec.h"

namespace gradina {

struct Line {
    Vec3d origin{};
    Vec3d direction{};  // of unit length; or zero, to pull towards `origin` itself
    double weight = 1;
};

// The point with the least weighted sum of squared distances to the lines. Not finite if they are parallel.
Vec3d nearest_point(std::span<const Line> lines);

double degrees_between(const Vec3d& a, const Vec3d& b);

Vec3d mean(std::span<const Vec3d> vectors);

// Unit directions as rows, from that along which the vectors reach farthest to that along which they reach least.
Mat3d principal_axes(std::span<const Vec3d> vectors);

}  // namespace gradina

// Shapes with exact signed distances, negative inside. Their world has z up and the ground at z = 0.
#pragma once

#include <functional>

#include "core/scene/surface_field.h"

namespace gradina::synthetic {

enum class Shape {
    sphere,  // of radius 0.5 about (0, 0, 0.4), so a little sunk into the ground
    figure,  // a block, a ball on it, and a ring 0.08 thick for a handle; about 1 wide and 1 high
    room,    // 4 by 3 by 2, seen from inside, with the figure in a corner
};

// The distance to the shape alone, without the ground that an object stands on.
float distance(Shape shape, const Vec3f& world);

float box_distance(const Vec3f& from_centre, const Vec3f& half_size);

// A solid, as its signed distance or a lower bound of it.
using Solid = std::function<float(const Vec3f&)>;

// The direction in which the distance rises, by differences over `step`.
Vec3f normal_of(const Solid& solid, const Vec3f& point, float step);

// What perfect training would give, but grey: the bricks near the solid's surface, in a box about the origin.
SurfaceField sample_field(const Solid& solid, const Vec3f& half_size, float voxel);

}  // namespace gradina::synthetic

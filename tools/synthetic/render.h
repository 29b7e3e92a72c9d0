// Pictures of the known shapes. They are matt, so a point has one colour from every side.
#pragma once

#include <functional>

#include "core/scene/camera.h"
#include "core/scene/image.h"
#include "tools/synthetic/shapes.h"

namespace gradina::synthetic {

// The sRGB colour, from 0 to 1, seen from a point along a unit direction.
using World = std::function<Vec3f(const Vec3f& origin, const Vec3f& direction)>;

// The shape on a textured ground, under a textured dome of radius 8.
World world_of(Shape shape);

// The sRGB colour, from 0 to 1, of a point on the shape.
Vec3f surface_colour(Shape shape, const Vec3f& point);

// How far a ray from inside a sphere about the origin runs before it meets the sphere.
float distance_to_dome(const Vec3f& origin, const Vec3f& direction, float radius);

// How a real camera differs from a pinhole.
struct Flaws {
    double distortion = 0;  // a pixel at r from the axis, in focal lengths, looks along r * (1 + distortion * r^2)
    float vignetting = 0;   // the share of light lost at r = 1
    float exposure = 1;
};

// Each pixel is the mean of `samples` rays.
Image render(const World& world, const Camera& camera, int samples, const Flaws& flaws = {});

}  // namespace gradina::synthetic

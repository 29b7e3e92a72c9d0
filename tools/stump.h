// A mossy tree stump with fly agarics and bracket fungi, about 1.3 wide and 1 high, standing on z = 0.
#pragma once

#include "core/math/vec.h"

namespace gradina::synthetic {

// About the signed distance.
float stump_distance(const Vec3f& point);

// The sRGB colour, from 0 to 1, of a point on the surface in full light.
Vec3f stump_colour(const Vec3f& point, const Vec3f& normal);

}  // namespace gradina::synthetic

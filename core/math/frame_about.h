// Axes for a plane.
#pragma once

#include "core/math/vec.h"

namespace gradina {

// A rotation whose z row is the unit vector `normal`, and which turns no more than it must unless that points down.
inline Mat3d frame_about(const Vec3d& normal) {
    if (normal.z < -0.5) {
        const Mat3d opposite = frame_about(-normal);
        return {opposite.x, -opposite.y, normal};
    }
    const Vec3d x = Vec3d{1, 0, 0} - (normal + Vec3d{0, 0, 1}) * (normal.x / (1 + normal.z));
    return {x, cross(normal, x), normal};
}

}  // namespace gradina

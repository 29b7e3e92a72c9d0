// Rigid motions in double precision. A transform is named `target_from_source`.
#pragma once

#include "core/math/vec.h"

namespace gradina {

struct Rigid {
    Mat3d rotation = Mat3d::identity();
    Vec3d translation{};

    friend Vec3d operator*(const Rigid& a, const Vec3d& point) { return a.rotation * point + a.translation; }
    friend Rigid operator*(const Rigid& a, const Rigid& b) { return {a.rotation * b.rotation, a * b.translation}; }
    friend bool operator==(const Rigid&, const Rigid&) = default;
};

inline Rigid inverse(const Rigid& a) { return {transposed(a.rotation), -(a.translation * a.rotation)}; }

// The right-handed turn about `axis_angle` by its length in radians (Rodrigues' formula).
inline Mat3d rotation_about(const Vec3d& axis_angle) {
    const double angle = length(axis_angle);
    if (angle == 0) return Mat3d::identity();
    const Vec3d axis = axis_angle / angle;
    const auto turn = [&](const Vec3d& v) {
        return v * std::cos(angle) + cross(axis, v) * std::sin(angle) + axis * (dot(axis, v) * (1 - std::cos(angle)));
    };
    return transposed(Mat3d{turn({1, 0, 0}), turn({0, 1, 0}), turn({0, 0, 1})});
}

}  // namespace gradina

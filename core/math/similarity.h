// A rigid motion with a change of units, in double precision. A transform is named `target_from_source`.
#pragma once

#include "core/math/rigid.h"

namespace gradina {

// Takes p to scale * rotation * p + translation.
struct Similarity {
    Mat3d rotation = Mat3d::identity();
    Vec3d translation{};
    double scale = 1;

    friend Vec3d operator*(const Similarity& a, const Vec3d& point) {
        return a.rotation * point * a.scale + a.translation;
    }
    friend Similarity operator*(const Similarity& a, const Similarity& b) {
        return {a.rotation * b.rotation, a * b.translation, a.scale * b.scale};
    }
};

inline Similarity as_similarity(const Rigid& a) { return {a.rotation, a.translation}; }

inline Similarity inverse(const Similarity& a) {
    return {transposed(a.rotation), -(a.translation * a.rotation) / a.scale, 1 / a.scale};
}

}  // namespace gradina

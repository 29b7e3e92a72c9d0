#pragma once

#include <algorithm>
#include <array>

#include "core/math/vec.h"

namespace gradina {

// As w, x, y, z. The row of 4 q q' with the largest diagonal entry is the best conditioned multiple of q.
inline std::array<double, 4> quaternion_of(const Mat3d& r) {
    const Vec3d turn{r.z.y - r.y.z, r.x.z - r.z.x, r.y.x - r.x.y};
    const Vec3d mix{r.z.y + r.y.z, r.x.z + r.z.x, r.y.x + r.x.y};
    const double trace = r.x.x + r.y.y + r.z.z;
    const std::array<std::array<double, 4>, 4> rows{{{1 + trace, turn.x, turn.y, turn.z},
                                                     {turn.x, 1 + 2 * r.x.x - trace, mix.z, mix.y},
                                                     {turn.y, mix.z, 1 + 2 * r.y.y - trace, mix.x},
                                                     {turn.z, mix.y, mix.x, 1 + 2 * r.z.z - trace}}};
    const int best = std::ranges::max({0, 1, 2, 3}, {}, [&](int i) { return rows[i][i]; });
    std::array<double, 4> q = rows[best];
    for (double& value : q) value /= 2 * std::sqrt(rows[best][best]);
    return q;
}

}  // namespace gradina

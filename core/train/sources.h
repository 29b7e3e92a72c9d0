// Chooses, for each view, the others that its patches are compared with.
#pragma once

#include <vector>

#include "core/kernels/patch.h"

namespace gradina {

// `count` for each view, in the views' order, which between them cover its picture. With too few views, some are
// repeated.
std::vector<kernels::Source> choose_sources(const std::vector<kernels::ViewGeometry>& views,
                                            const std::vector<int>& left_out, const Vec3f& extent, float best_degrees,
                                            int count);

}  // namespace gradina

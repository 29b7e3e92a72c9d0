#include "core/train/division.h"

#include <algorithm>
#include <cmath>

#include "core/kernels/train_rays.h"

namespace gradina {

Division Division::equal(int sections, int ranks) { return {sections, std::vector(ranks, 1.0 / ranks)}; }

std::vector<double> Division::cuts() const {
    std::vector<double> result;
    double before = 0;
    for (const double share : shares) {
        for (int k = 0; k < sections; ++k) result.push_back(before + share * k / sections);
        before += share;
    }
    result.push_back(1);
    return result;
}

std::vector<int> Division::draws(int rays_per_batch) const {
    const std::vector<double> ends = cuts();
    const auto warps_before = [&](std::size_t k) {
        return static_cast<int>(std::lround(ends[k] * rays_per_batch / lanes::warp));
    };
    std::vector<int> result(ends.size() - 1);
    for (std::size_t k = 0; k < result.size(); ++k)
        result[k] = std::max(1, warps_before(k + 1) - warps_before(k)) * kernels::tiles_per_warp;
    return result;
}

}  // namespace gradina

#include "core/train/division.h"

#include <algorithm>
#include <cmath>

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

int Division::draws(int rank, int tiles) const {
    return std::max(1, static_cast<int>(std::lround(shares[rank] * tiles / sections)));
}

}  // namespace gradina

#include "core/train/subscription.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace gradina {
namespace {

constexpr double shortest_refresh = 16;  // of bricks that get no gradient
constexpr double longest_period = 1024;
constexpr double refresh_share = 0.25;  // of the budget
constexpr double slight_use = 0.1;      // of the typical use: above this a brick is worth a trade in every sweep

short period_from(double sweeps) {
    return static_cast<short>(std::bit_ceil(static_cast<unsigned>(std::ceil(std::clamp(sweeps, 1.0, longest_period)))));
}

// The use of the brick on which a typical piece of gradient falls.
double typical_use(std::span<const float> use) {
    double sum = 0;
    double squares = 0;
    for (const double amount : use) {
        if (amount <= 0) continue;
        sum += amount;
        squares += amount * amount;
    }
    return sum > 0 ? squares / sum : 1;
}

}  // namespace

std::vector<Subscription> subscribe(std::span<const float> use, double rows) {
    const auto foreign = static_cast<double>(std::ranges::count_if(use, [](float amount) { return amount >= 0; }));
    const short refresh = period_from(std::max(shortest_refresh, foreign / (refresh_share * rows)));
    std::vector<Subscription> result(use.size());
    double threshold = slight_use * typical_use(use);
    for (int attempt = 0; attempt < 64; ++attempt, threshold *= 1.3) {
        double travelling = 0;
        for (std::size_t slot = 0; slot < use.size(); ++slot) {
            if (use[slot] < 0) continue;
            const short period = use[slot] > 0 ? period_from(threshold / use[slot]) : short{0};
            result[slot] = {period, period > 0 ? std::min(period, refresh) : refresh};
            travelling += (period > 0 ? 1.0 / period : 0) + 1.0 / result[slot].value_period;
        }
        if (travelling <= rows) break;
    }
    return result;
}

}  // namespace gradina

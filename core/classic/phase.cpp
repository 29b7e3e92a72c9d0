#include "core/classic/phase.h"

#include <algorithm>

namespace gradina::classic {

Phase phase_at(const Recipe& r, double progress) {
    const double iteration = progress * r.iterations;
    const auto ramp = [&](double end) { return std::min((iteration + 1) / (end + 1), 1.0); };
    const double growth = std::pow(1.0 * r.finest / r.coarsest, 1.0 / std::max(r.levels - 1, 1));
    const auto shrinkage = [&](double levels, double least) { return std::max(std::pow(growth, -levels), least); };
    const double finest_cell = 1.0 * r.coarsest / r.finest;

    Phase phase{
        .anneal = ramp(r.anneal * r.iterations),
        .beta = r.first_beta / (1 + (r.first_beta / r.last_beta - 1) * std::pow(ramp(r.beta_iterations), r.beta_power)),
        .rate = r.rate * ramp(r.warm_up) /
                std::pow(r.drop_factor, (iteration > r.first_drop) + (iteration > r.second_drop))};
    double level = 0;  // whose cells the taps span, counted from 0
    if (r.baked()) {
        level = iteration / r.level_iterations;
        phase.tap_distance = 4.0 / r.coarsest * shrinkage(level, finest_cell / 4);
        phase.curvature_weight =
            ramp(r.curvature_warm_up) *
            shrinkage(std::max(level - r.curvature_warm_up / r.level_iterations, 0.0), finest_cell / 10);
    } else {
        level = std::max(std::floor((iteration - r.warm_up) / r.level_iterations) - 1, 0.0);
        phase.tap_distance = shrinkage(level, finest_cell) / r.coarsest;
        phase.curvature_weight = ramp(r.warm_up) * shrinkage(level, finest_cell);
    }
    phase.curvature_weight *= r.curvature_weight;
    phase.levels = static_cast<int>(std::min<double>(std::max<double>(level + 1, r.first_levels), r.levels));
    return phase;
}

}  // namespace gradina::classic

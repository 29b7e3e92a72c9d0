#include "core/train/auto_tuner.h"

#include <algorithm>
#include <utility>

namespace gradina {
namespace {

constexpr double gain_worth_a_trial = 1.08;
constexpr double gain_worth_keeping = 1.04;

}  // namespace

Tuning AutoTuner::next(const Tuning& now, double rays_per_second, const CostModel& model, const TuningRange& range) {
    const auto within = [&](const Tuning& tuning) {
        return Tuning{std::clamp(tuning.ranks, range.least.ranks, range.most.ranks),
                      std::clamp(tuning.rays_per_batch, range.least.rays_per_batch, range.most.rays_per_batch)};
    };
    tried_.insert(now);
    const std::optional<Trial> trial = std::exchange(trial_, {});
    if (trial && rays_per_second < gain_worth_keeping * trial->rays_per_second) return within(trial->before);
    if (within(now) != now) return within(now);

    const Tuning larger{now.ranks, 2 * now.rays_per_batch};
    const auto open = [&](const Tuning& tuning) { return within(tuning) == tuning && !tried_.contains(tuning); };
    const auto predicted = [&](const Tuning& tuning) {
        return model.rays_per_second(tuning.ranks, tuning.rays_per_batch);
    };
    std::vector candidates{larger};
    for (int ranks = range.least.ranks; ranks <= range.most.ranks; ++ranks)
        candidates.push_back({ranks, now.rays_per_batch});
    Tuning best = range.probe && open(larger) ? larger : now;
    double to_beat = gain_worth_a_trial * predicted(now);
    for (const Tuning& candidate : candidates) {
        if (!open(candidate) || predicted(candidate) <= to_beat) continue;
        best = candidate;
        to_beat = predicted(candidate);
        if (candidate == larger) break;  // cheaper to try than other devices, and it may make them pay
    }
    if (best != now) trial_ = {now, rays_per_second};
    return best;
}

}  // namespace gradina

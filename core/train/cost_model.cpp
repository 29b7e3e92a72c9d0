#include "core/train/cost_model.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gradina {

void Tally::add(const Iteration& iteration) {
    if (iteration.upkeep) {
        upkeep_seconds += iteration.seconds;
        upkeep_rays += iteration.rays;
        return;
    }
    ranks.resize(iteration.ranks.size());
    for (std::size_t rank = 0; rank < ranks.size(); ++rank) ranks[rank].add(iteration.ranks[rank]);
    ++steps;
    seconds += iteration.seconds;
    rays += iteration.rays;
}

std::vector<double> Tally::speeds() const {
    std::vector<double> result(ranks.size());
    std::ranges::transform(ranks, result.begin(), [](const RankTimes& rank) { return rank.rays / rank.compute; });
    return result;
}

CostModel CostModel::fitted(const Tally& tally, const Links& links, double launch_seconds) {
    const RankTimes mean = mean_of(tally.ranks);
    CostModel model{.links = links};
    for (const RankTimes& rank : tally.ranks)
        model.speeds.push_back(rank.rays / std::max(rank.compute - launch_seconds * tally.steps, rank.compute / 10));
    // The time between steps is the program's own, and no tuning changes it.
    const double handing_out = std::max(tally.seconds - mean.compute - mean.exposed - mean.waiting, 0.0);
    model.per_step = launch_seconds + handing_out / tally.steps;
    model.upkeep_per_ray = std::max(tally.upkeep_seconds - tally.upkeep_rays / tally.rays_per_second(), 0.0) /
                           (tally.rays + tally.upkeep_rays);
    if (tally.ranks.size() == 1) return model;
    model.imbalance = mean.waiting / mean.compute;
    model.bytes_per_ray = mean.bytes_sent / mean.rays;
    model.packing_per_byte = mean.packing / mean.bytes_sent;
    return model;
}

// Shares follow the speeds. Ranks beyond those measured are taken to be like their mean.
double CostModel::compute_seconds(int ranks, double rays) const {
    const int measured = std::min(ranks, static_cast<int>(speeds.size()));
    return rays / (std::reduce(speeds.begin(), speeds.begin() + measured) * ranks / measured);
}

// A rank's border grows as the root of its area, and so falls more slowly than its rays.
double CostModel::bytes_sent(int ranks, double rays) const {
    if (ranks == 1) return 0;
    const double per_ray = bytes_per_ray * std::sqrt(ranks / static_cast<double>(speeds.size()));
    return std::min(std::min(per_ray, std::max(bytes_per_ray, most_border_bytes_per_ray)) * rays / ranks,
                    most_border_bytes_per_step);
}

double CostModel::rays_per_second(int ranks, double rays) const {
    const double compute = compute_seconds(ranks, rays);
    const double bytes = bytes_sent(ranks, rays);
    const double transfer = latency_seconds(ranks) + bytes / links.slowest(ranks);
    const double slowest_rank = compute * (ranks > 1 ? 1 + imbalance : 1);
    return rays / (std::max(slowest_rank, transfer) + bytes * packing_per_byte + per_step + upkeep_per_ray * rays);
}

double launch_seconds(const std::map<double, double>& seconds_by_rays) {
    if (seconds_by_rays.empty()) return 0;
    const auto [few, short_step] = *seconds_by_rays.begin();
    const auto [many, long_step] = *seconds_by_rays.rbegin();
    if (many < 1.8 * few) return 0;
    return std::clamp(short_step - few * (long_step - short_step) / (many - few), 0.0, short_step);
}

}  // namespace gradina

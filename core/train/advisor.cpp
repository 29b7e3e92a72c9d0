#include "core/train/advisor.h"

#include <algorithm>

#include "core/base/format.h"

namespace gradina {
namespace {

constexpr double loss_worth_naming = 0.15;  // of the time
constexpr double slow_rank_speed = 0.7;     // of the fastest rank's

// Such as "GPU 2 adds 4%".
std::string gain_of_last(const CostModel& model, std::span<const std::string> names, double rays) {
    const int ranks = static_cast<int>(names.size());
    const double gain = 100 * (model.rays_per_second(ranks, rays) / model.rays_per_second(ranks - 1, rays) - 1);
    return gain >= 0 ? formatted("{} adds {:.0f}%", names.back(), gain)
                     : formatted("{} costs {:.0f}%", names.back(), -gain);
}

}  // namespace

Advice advise(const Tally& tally, const CostModel& model, std::span<const std::string> names) {
    const int ranks = static_cast<int>(names.size());
    const RankTimes mean = mean_of(tally.ranks);
    const double rays = tally.rays / tally.steps;
    const auto [slowest, fastest] = std::ranges::minmax_element(model.speeds);
    const bool unequal = *slowest < slow_rank_speed * *fastest;

    // The exposed exchange is the link's fault as far as it is bytes, and the batch's as far as it is latency.
    const double sending = mean.bytes_sent / tally.steps / model.links.slowest(ranks);
    const double by_bytes = ranks > 1 ? sending / (sending + model.latency_seconds(ranks)) : 0;
    const double link = (mean.exposed - mean.packing) * by_bytes;
    const double host = std::max(mean.seconds() - tally.seconds, 0.0);
    const double batch = mean.exposed - link + model.per_step * tally.steps + (unequal ? 0 : mean.waiting);
    const double worst = std::max({link, host, batch, unequal ? mean.waiting : 0});
    const double percent = 100 * worst / mean.seconds();
    const bool serious = worst > loss_worth_naming * mean.seconds();

    if (serious && worst == link) {
        return {Bottleneck::link, formatted("{}: the link is the limit, at {:.3g} GB/s.",
                                            gain_of_last(model, names, rays), model.links.slowest(ranks) / 1e9)};
    }
    if (serious && worst == host) {
        return {Bottleneck::host,
                formatted("Training waits for the rest of the program {:.0f}% of the time: the processor is the limit.",
                          percent)};
    }
    if (serious && worst == batch) {
        return {
            Bottleneck::small_batch,
            formatted("The batch is too small: {:.0f}% of the time goes on starting steps and on waiting between them.",
                      percent)};
    }
    if (unequal) {
        return {Bottleneck::slow_rank, formatted("{} has {:.0f}% of the speed of {}, so it is given fewer rays.",
                                                 names[slowest - model.speeds.begin()], 100 * *slowest / *fastest,
                                                 names[fastest - model.speeds.begin()])};
    }
    const std::string busy =
        formatted("Nothing holds training back: {:.0f}% of the time is computing", 100 * mean.compute / mean.seconds());
    return {Bottleneck::none,
            ranks == 1 ? busy + "." : formatted("{}, and {}.", busy, gain_of_last(model, names, rays))};
}

}  // namespace gradina

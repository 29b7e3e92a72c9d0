// What an iteration costs, fitted to a run's own telemetry, so as to predict other batches and numbers of ranks.
#pragma once

#include <map>

#include "core/train/telemetry.h"

namespace gradina {

// A link of 4 GB/s moves 200 bytes while a fast GPU trains one ray, so this much hides behind the rays.
constexpr double most_border_bytes_per_ray = 150;
constexpr double most_border_bytes_per_step = 2.5e6;

// Sums over iterations at one tuning. Those with upkeep are kept apart.
struct Tally {
    std::vector<RankTimes> ranks;
    int steps = 0;
    double seconds = 0;
    double rays = 0;
    double upkeep_seconds = 0;
    double upkeep_rays = 0;

    void add(const Iteration& iteration);
    [[nodiscard]] double rays_per_second() const { return rays / seconds; }

    // Rays a second while computing.
    [[nodiscard]] std::vector<double> speeds() const;
};

// Times are in seconds. Rays are a step's, over all ranks.
struct CostModel {
    std::vector<double> speeds;                        // of each rank's computing, in rays a second
    double per_step = 0;                               // launching a step, whatever its size
    double imbalance = 0;                              // waiting for the slowest rank, as a share of the computing
    double bytes_per_ray = most_border_bytes_per_ray;  // that a rank sends, per ray of its own
    double packing_per_byte = 0;
    double upkeep_per_ray = 0;  // rebuilding the bricks; counted as serial, though its surveys are divided
    Links links;

    // `launch_seconds` is the part of the computing that does not grow with the batch, if it is known.
    static CostModel fitted(const Tally& tally, const Links& links, double launch_seconds = 0);

    [[nodiscard]] double compute_seconds(int ranks, double rays) const;
    [[nodiscard]] double latency_seconds(int ranks) const { return 2 * (ranks - 1) * links.hop_seconds; }
    [[nodiscard]] double bytes_sent(int ranks, double rays) const;
    [[nodiscard]] double rays_per_second(int ranks, double rays) const;
};

// The fixed part of a rank's computing, from its seconds for steps of different numbers of rays. Zero if they do not
// differ enough to tell.
double launch_seconds(const std::map<double, double>& seconds_by_rays);

}  // namespace gradina

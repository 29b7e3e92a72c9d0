// What a user can ask of training.
#pragma once

#include <optional>

namespace gradina {

enum class Quality { draft, standard, fine };

constexpr int least_rays_per_batch = 1 << 10;
constexpr int default_rays_per_batch = 1 << 14;
constexpr int most_rays_per_batch = 1 << 20;

struct TrainOptions {
    Quality quality = Quality::standard;
    std::optional<double> seconds;                // a training time to fit the schedule to, in place of `quality`
    int rays_per_batch = default_rays_per_batch;  // the total over all ranks
};

}  // namespace gradina

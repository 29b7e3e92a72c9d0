// What a user can ask of training.
#pragma once

#include <optional>

namespace gradina {

enum class Quality { draft, standard, fine };

constexpr int least_rays_per_batch = 1 << 10;
constexpr int default_rays_per_batch = 1 << 14;
constexpr int most_rays_per_batch = 1 << 20;
constexpr int most_accumulation = 64;

struct TrainOptions {
    Quality quality = Quality::standard;
    std::optional<double> seconds;      // a training time to fit the schedule to, in place of `quality`
    std::optional<int> rays_per_batch;  // the total over all ranks; none is Auto
    int accumulation = 1;               // batches whose gradients are added up for one step
};

}  // namespace gradina

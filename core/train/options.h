// What a user can ask of training.
#pragma once

#include <map>
#include <optional>
#include <string>

namespace gradina {

enum class Quality { draft, standard, fine };

// The default method, and the two classic ones.
enum class MethodKind { gradina, neuralangelo, bakedangelo };

// What the ranks of a classic method send each other: the touched entries in bfloat16, or the whole gradient.
enum class GradientExchange { sparse, dense };

// Neuralangelo's or sdfstudio's settings by their dotted names, such as "model.render.rand_rays", as they were typed.
using MethodSettings = std::map<std::string, std::string>;

constexpr int least_rays_per_batch(MethodKind method) { return method == MethodKind::gradina ? 1 << 10 : 1 << 6; }
constexpr int default_rays_per_batch = 1 << 14;
constexpr int most_rays_per_batch = 1 << 20;
constexpr int most_accumulation = 64;

struct TrainOptions {
    Quality quality = Quality::standard;
    std::optional<double> seconds;      // a training time to fit the schedule to, in place of `quality`
    std::optional<int> rays_per_batch;  // the total over all ranks; none is Auto
    int accumulation = 1;               // batches whose gradients are added up for one step
    MethodKind method = MethodKind::gradina;
    MethodSettings settings;
    GradientExchange exchange = GradientExchange::sparse;
};

// How a classic method's network is sampled for a mesh. The default method has its own lattice.
struct SurfaceDetail {
    int resolution = 512;  // cells across the bounding sphere
    int block = 64;        // at most this many points cubed are worked out at a time

    friend bool operator==(const SurfaceDetail&, const SurfaceDetail&) = default;
};

}  // namespace gradina

// Exact nearest neighbours among descriptors. A dense product in SIMD beats an index at a few thousand of them.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/solve/features.h"

namespace gradina {

struct Nearest {
    int index = 0;
    float distance = 0;   // squared
    float runner_up = 0;  // the squared distance of the second nearest
};

// For each query. There must be a candidate.
std::vector<Nearest> find_nearest(std::span<const Descriptor> queries, std::span<const Descriptor> candidates);

// The same on a device that LibTorch names, such as "cuda:0". There must be two candidates.
std::vector<Nearest> find_nearest_on(const std::string& device, std::span<const Descriptor> queries,
                                     std::span<const Descriptor> candidates);

using FindNearest = std::function<decltype(find_nearest)>;

}  // namespace gradina

// How a sweep is divided among the ranks. Each takes a run of sections, which is a compact part of the surface.
#pragma once

#include <vector>

namespace gradina {

struct Division {
    int sections = 1;               // of each rank
    std::vector<double> shares{1};  // of the rays, by rank; they add up to 1

    static Division equal(int sections, int ranks);

    // Where the sections of all ranks begin and the last ends, as fractions of the list of tiles.
    [[nodiscard]] std::vector<double> cuts() const;

    // The tiles that each section draws. They add up to the batch, in whole warps, but no section gets none.
    [[nodiscard]] std::vector<int> draws(int rays_per_batch) const;
};

}  // namespace gradina

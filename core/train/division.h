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

    // The tiles that a rank draws in each of its sections, for a batch of about this many tiles.
    [[nodiscard]] int draws(int rank, int tiles) const;
};

}  // namespace gradina

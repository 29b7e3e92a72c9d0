// Measuring the links between ranks, and slowing them for tests and benchmarks.
#pragma once

#include "core/train/open_ranks.h"
#include "core/train/telemetry.h"

namespace gradina {

// Every rank calls it, and all get the same. It is also a self-test: throws a DeviceFault if data arrives changed.
Links measure_links(const Rank& rank);

struct LinkLimit {
    double hop_seconds = 0;
    double bytes_per_second = 0;

    // PCIe with no peer-to-peer link (4 GB/s, 50 µs a hop) as a GPU that trains 20 million rays a second feels it,
    // scaled to a rank of this speed.
    static LinkLimit pcie(double rays_per_second) { return {1000 / rays_per_second, 200 * rays_per_second}; }
};

// The same ranks, whose transfers take at least as long as they would over such a link.
OpenRanks with_link_limit(OpenRanks ranks, const LinkLimit& limit);

}  // namespace gradina

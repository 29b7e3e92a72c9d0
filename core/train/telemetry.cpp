#include "core/train/telemetry.h"

#include <algorithm>
#include <cmath>

namespace gradina {

void RankTimes::add(const RankTimes& other, double factor) {
    for (const auto part : {&RankTimes::compute, &RankTimes::exposed, &RankTimes::waiting, &RankTimes::host,
                            &RankTimes::all_reduce, &RankTimes::packing, &RankTimes::bytes_sent, &RankTimes::rays})
        this->*part += other.*part * factor;
}

RankTimes mean_of(const std::vector<RankTimes>& ranks) {
    RankTimes mean;
    for (const RankTimes& rank : ranks) mean.add(rank, 1.0 / static_cast<double>(ranks.size()));
    return mean;
}

double Links::slowest(int ranks) const {
    const int measured = std::min(ranks, static_cast<int>(bytes_per_second.size()));
    double least = HUGE_VAL;
    for (int from = 0; from < measured; ++from) {
        for (int to = 0; to < measured; ++to) {
            if (from != to) least = std::min(least, bytes_per_second[from][to]);
        }
    }
    return least;
}

}  // namespace gradina

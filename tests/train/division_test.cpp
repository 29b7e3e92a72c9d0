#include "core/train/division.h"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "core/kernels/train_rays.h"

namespace gradina {
namespace {

TEST(Division, DrawsTheWholeBatchWhateverTheCoresAndShares) {
    std::mt19937 random(3);
    for (int round = 0; round < 200; ++round) {
        Division division{8 + static_cast<int>(random() % 24), std::vector<double>(1 + random() % 4)};
        for (double& share : division.shares) share = 1 + random() % 3;
        const double sum = std::reduce(division.shares.begin(), division.shares.end());
        for (double& share : division.shares) share /= sum;
        const int rays = 1 << (14 + random() % 5);
        const std::vector<int> draws = division.draws(rays);
        EXPECT_EQ(std::reduce(draws.begin(), draws.end()) * lanes::bundle, rays);
        for (const int count : draws) ASSERT_EQ(count % kernels::tiles_per_warp, 0);
    }
}

}  // namespace
}  // namespace gradina

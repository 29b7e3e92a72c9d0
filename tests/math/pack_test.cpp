#include "core/math/pack.h"

#include <gtest/gtest.h>

#include <array>
#include <numeric>
#include <random>

namespace gradina::lanes {
namespace {

using GRADINA_SIMD::Pack;
constexpr int width = Traits<Pack>::width;

std::array<float, width> lanes_of(Pack pack) {
    std::array<float, width> result{};
    store(result.data(), pack);
    return result;
}

TEST(Pack, GathersAndScattersAsItsLanesDoOneByOne) {
    std::mt19937 random(1);
    alignas(16) std::array<float, 64> numbers{};
    std::iota(numbers.begin(), numbers.end(), 1.0F);
    const auto* quads = reinterpret_cast<const Quad<float>*>(numbers.data());
    for (unsigned seed = 0; seed < 200; ++seed) {
        const auto index = scramble(count_from<Pack>(0), seed) & 7;
        const int limit = static_cast<int>(random() % 9);
        const Quad<Pack> value = gather(quads, index);
        const Quad<Pack> square = gather_square(numbers.data(), index, 10);
        std::array<Quad<float>, 8> sums{};
        std::array<Quad<float>, 8> expected{};
        scatter_add(sums.data(), index, value, index < limit);
        for (int lane = 0; lane < width; ++lane) {
            const int at = scramble(lane, seed) & 7;
            EXPECT_EQ(lanes_of(value.z)[lane], quads[at].z);
            EXPECT_EQ(lanes_of(square.w)[lane], gather_square(numbers.data(), at, 10).w);
            scatter_add(expected.data(), at, quads[at], at < limit);
        }
        for (int k = 0; k < 8; ++k) EXPECT_EQ(dot(sums[k] - expected[k], sums[k] - expected[k]), 0);
    }
}

TEST(Pack, ClampingMakesANanSafe) {
    EXPECT_EQ(lanes_of(clamp(Pack(NAN), 1.0F, 2.0F))[0], 1);
    EXPECT_EQ(clamp(NAN, 1.0F, 2.0F), 1);
}

}  // namespace
}  // namespace gradina::lanes

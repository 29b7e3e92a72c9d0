#include "core/classic/kernels.h"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

namespace gradina::classic {
namespace {

std::vector<float> random_floats(std::size_t count, float size, unsigned seed) {
    std::mt19937 random(seed);
    std::vector<float> values(count);
    for (float& value : values) value = std::uniform_real_distribution(-size, size)(random);
    return values;
}

const Vec3f* as_points(const std::vector<float>& numbers) { return reinterpret_cast<const Vec3f*>(numbers.data()); }

TEST(HashGrid, ThePublishedOneHasItsSize) {
    const Grid grid = distance_grid({});
    EXPECT_EQ(grid.levels[0].cells, 32);
    EXPECT_EQ(grid.levels[15].cells, 2048);
    EXPECT_NEAR(grid.entries() * grid.features, 365e6, 2e6);
}

TEST(HashGrid, ADenseLevelReproducesALinearField) {
    const Grid grid = make_grid(1, 4, 4, 10, 2, 2);
    std::vector<float> values(2 * grid.entries());
    for (int k = 0; k < 125; ++k) {
        const int x = k % 5 - 2, y = k / 5 % 5 - 2, z = k / 25 - 2;
        values[2 * k] = x + 2 * y - 3 * z;
        values[2 * k + 1] = 1;
    }
    const std::vector<float> points = random_floats(300, 2, 1);
    std::vector<float> rows(200);
    run_on_cpu(Encode{grid.levels[0], 2, values.data(), as_points(points), rows.data(), 2}, 2, 0, 100);
    for (int k = 0; k < 100; ++k) {
        EXPECT_NEAR(rows[2 * k], dot(as_points(points)[k], {1, 2, -3}), 1e-5);
        EXPECT_NEAR(rows[2 * k + 1], 1, 1e-6);
    }
}

// The encoding is linear in the table, so its derivative is its transpose. Some points are outside, and one is no
// number.
TEST(HashGrid, ScatterIsTheTransposeOfEncodeAndMarksWhatItTouches) {
    constexpr int count = 200;
    std::vector<float> points = random_floats(3 * count, 2.5, 2);
    points[7] = NAN;
    for (const int width : {2, 4, 8}) {
        const Grid grid = make_grid(3, 6, 300, 12, width, 2);
        const std::vector<float> values = random_floats(grid.entries() * width, 1, 3);
        const std::vector<float> pull = random_floats(count * width, 1, 4);
        for (const Level& level : std::span(grid.levels).first(3)) {
            std::vector<float> rows(pull.size()), gradient(values.size());
            std::vector<unsigned> marks(grid.entries() / word_bits);
            run_on_cpu(Encode{level, 2, values.data(), as_points(points), rows.data(), width}, width, 0, count);
            const int middle = level.first + 64;
            for (const auto& [first, end] : {std::pair(level.first, middle), {middle, level.first + level.entries}}) {
                run_on_cpu(
                    Scatter{level, 2, gradient.data(), marks.data(), as_points(points), pull.data(), width, first, end},
                    width, 0, count);
            }
            EXPECT_NEAR(std::inner_product(rows.begin(), rows.end(), pull.begin(), 0.0),
                        std::inner_product(values.begin(), values.end(), gradient.begin(), 0.0), 1e-4);
            int unmarked = 0;
            for (int entry = 0; entry < grid.entries(); ++entry)
                unmarked += gradient[entry * width] != 0 && (marks[entry / word_bits] >> entry % word_bits & 1) == 0;
            EXPECT_EQ(unmarked, 0);
        }
    }
}

TEST(HashGrid, AdamLeavesEntriesThatAreUnmarkedOrNotFinite) {
    std::vector<float> gradient(64, 0.5F), values(64, 1), mean(64), variance(64);
    gradient[3] = NAN;
    const unsigned marks = 0b011;
    run_on_cpu(Update{{&marks, nullptr, gradient.data()}, values.data(), mean.data(), variance.data(), 0.1F, 0.01F}, 2,
               0, 1);
    EXPECT_NEAR(values[0], 1 - 0.1 * (1 + 0.01), 1e-6);
    for (const int k : {2, 3, 4}) EXPECT_EQ(values[k], 1);
    EXPECT_EQ(mean[2] + variance[3] + gradient[0] + gradient[3], 0);
}

}  // namespace
}  // namespace gradina::classic

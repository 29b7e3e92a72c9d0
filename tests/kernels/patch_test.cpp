#include "core/kernels/patch.h"

#include <gtest/gtest.h>

#include <array>
#include <random>

namespace gradina::kernels {
namespace {

// Two photos of a wall. At inverse depth q, a pixel of the first is q pixels further right in the second.
struct WallPhotos {
    static constexpr int side = 32;
    static constexpr int disparity = 3;

    std::array<ViewGeometry, 2> views{};
    std::vector<float> greys = std::vector<float>(std::size_t{2} * side * side);

    // The second photo is darker, and has a sheen that grows by `sheen` a pixel.
    WallPhotos(float texture, float slope, float sheen, unsigned seed) {
        for (ViewGeometry& view : views) view.width = view.height = side;
        std::mt19937 random(seed);
        std::uniform_real_distribution<float> spot(-texture, texture);
        for (int k = 0; k + disparity < side * side; ++k) {
            const auto column = static_cast<float>(k % side);
            greys[k] = 0.3F + spot(random) + slope * column;
            greys[side * side + k + disparity] = greys[k] * 0.8F + sheen * column;
        }
    }

    [[nodiscard]] Photos photos() const { return {views.data(), nullptr, greys.data(), std::ptrdiff_t{side} * side}; }
    [[nodiscard]] Patch<float> patch() const { return {photos(), 0, {12.5F, 12.5F}, 1}; }
    [[nodiscard]] float mismatch(float inverse_depth) const {
        return patch().mismatch(photos(), {1, Mat3f::identity(), {1, 0, 0}}, {inverse_depth, 0, 0});
    }
};

TEST(Patch, MatchesOnlyAtTheTrueDepthWhateverTheExposureAndSheen) {
    for (unsigned seed = 0; seed < 50; ++seed) {
        const WallPhotos wall(0.05F, 0, 0.02F, seed);
        EXPECT_LT(wall.mismatch(WallPhotos::disparity), 0.02) << seed;
        EXPECT_GT(wall.mismatch(WallPhotos::disparity + 2), 0.25) << seed;
    }
}

TEST(Patch, ASmoothGradientMatchesNowhere) {
    const WallPhotos wall(0, 0.01F, 0, 0);
    for (int disparity = 0; disparity < 8; ++disparity) EXPECT_GT(wall.mismatch(static_cast<float>(disparity)), 0.8);
}

TEST(Patch, OneBrightPointIsGlare) {
    WallPhotos wall(0.05F, 0, 0, 0);
    const ViewGeometry view{.glare = 0.85F};
    EXPECT_FALSE(wall.patch().holds_glare(view));
    wall.greys[14 * WallPhotos::side + 10] = 0.9F;
    EXPECT_TRUE(wall.patch().holds_glare(view));
}

}  // namespace
}  // namespace gradina::kernels

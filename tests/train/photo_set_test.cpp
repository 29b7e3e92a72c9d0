#include "core/train/photo_set.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "core/train/ball_scene.h"
#include "tests/support/own_image.h"

namespace gradina {
namespace {

TEST(PhotoSet, AWhiteWallIsNotGlareButClippedPixelsAre) {
    Scene scene = ball_scene(3, 64);
    const std::array<std::uint8_t, 3> walls{100, 230, 255};
    for (std::size_t k = 0; k < walls.size(); ++k)
        std::ranges::fill(own_image(scene.views[k]).pixels, Rgba{walls[k], walls[k], walls[k]});
    const PhotoSet photos(scene, {0, 1, 2}, LatticeFrame::covering(scene.region, pixel_footprint(scene)), 4, at::kCPU);
    EXPECT_LT(photos.views()[0].glare, 230.0 / 255);
    EXPECT_GT(photos.views()[1].glare, 230.0 / 255);
    EXPECT_LT(photos.views()[2].glare, 1);
}

}  // namespace
}  // namespace gradina

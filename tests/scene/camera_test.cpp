#include <gtest/gtest.h>

#include <random>

#include "core/scene/scene.h"

namespace gradina {
namespace {

TEST(Camera, SeesTheSamePixelInTheRegionsFrameAndAtAnotherSize) {
    std::mt19937 random(2);
    std::uniform_real_distribution<double> any(-1, 1);
    const auto vector = [&] { return Vec3d{any(random), any(random), any(random)}; };
    for (int round = 0; round < 100; ++round) {
        const Vec3d target = vector() * 1e6;
        const Camera camera{{640, 480, 500, 510, 300, 250},
                            look_at(target + normalized(vector()) * 5.0, target, vector())};
        const Region region{{rotation_about(vector()), vector() * 1e6}};
        const Vec3d point = target + vector();
        const Vec3d pixel = camera.project(point);
        EXPECT_NEAR(camera.project(target).x, 300, 1e-4);
        EXPECT_LT(length(in_region_frame(camera, region).project(region.region_from_world * point) - pixel), 1e-4);
        EXPECT_NEAR(camera.lens.resized(320, 240).project(camera.camera_from_world * point).y, pixel.y / 2, 1e-9);
    }
}

}  // namespace
}  // namespace gradina

#include "core/project/method_settings.h"

#include <gtest/gtest.h>

namespace gradina {
namespace {

TEST(FrameForMethod, AGivenSphereBoundsAClassicMethodUnlessTheUserHasCorrectedTheBox) {
    const Region guessed{{.translation = {0, 0, -1}}, {1, 1, 1.1}, -1};  // the ground is the world's z = 0
    Settings settings;
    const auto framed = [&] {
        Scene scene{.region = guessed};
        frame_for_method(scene, settings, Sphere{{1, 0, 1}, 4});
        return scene.region;
    };
    EXPECT_EQ(framed(), guessed);

    settings.training = {.method = MethodKind::neuralangelo, .settings = {{"data.readjust.scale", "0.5"}}};
    const Region round_sphere = framed();
    const Rigid world_from_region = inverse(round_sphere.region_from_world);
    EXPECT_LT(length(world_from_region * round_sphere.half_size - Vec3d{3, 2, 3}), 1e-12);
    EXPECT_LT(length(world_from_region * -round_sphere.half_size - Vec3d{-1, -2, -0.1}), 1e-12);
    EXPECT_NEAR(world_from_region.translation.z + round_sphere.ground.value(), 0, 1e-12);

    settings.framing = {guessed, {.half_size = {2, 2, 2}}};
    EXPECT_EQ(framed(), settings.framing->region);
}

}  // namespace
}  // namespace gradina

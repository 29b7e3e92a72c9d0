#include "core/mesh/subject.h"

#include <gtest/gtest.h>

#include "core/base/error.h"
#include "tests/support/known_field.h"
#include "tests/support/mesh_checks.h"
#include "tests/support/own_image.h"
#include "tools/synthetic/noise.h"

namespace gradina {
namespace {

using synthetic::Shape;
using synthetic::Solid;

constexpr float voxel = 0.02F;

class IsolateSubject : public testing::Test {
protected:
    [[nodiscard]] Subject isolate(const Solid& solid, bool keep_ground = false) const {
        return isolate_subject(field_of(solid, scene.region, voxel), scene, {.keep_ground = keep_ground}, {});
    }

    // The farthest that any vertex above the base is from the figure, in voxels.
    [[nodiscard]] float worst_error(const Mesh& mesh) const {
        float worst = 0;
        for (const Vec3f& p : mesh.positions) {
            if (p.z > floor + 2 * voxel) worst = std::max(worst, std::abs(figure(p)) / voxel);
        }
        return worst;
    }

    static float gap(const Mesh& mesh, const Vec3f& point) {
        return length(std::ranges::min(mesh.positions, {}, [&](const Vec3f& p) { return length(p - point); }) - point);
    }

    Scene scene = synthetic::make_scene({.width = 40, .height = 30, .samples = 1});
    Solid figure = solid_of(Shape::figure, scene.region);
    float floor = static_cast<float>(*scene.region.ground);
};

TEST_F(IsolateSubject, CutsAnObjectFromItsGroundAndCapsIt) {
    *scene.region.ground += 0.06;  // the solve's guess is rough
    const Subject subject = isolate(figure);
    EXPECT_TRUE(flaws_of(subject.mesh).watertight());
    EXPECT_GT(volume_of(subject.mesh), 0.2);
    EXPECT_LT(worst_error(subject.mesh), 0.3);
    EXPECT_NEAR(subject.upright_from_region.translation.z, -(floor + voxel), voxel / 2);
    EXPECT_NEAR(subject.size.z, 0.97 - voxel, voxel / 2);
}

TEST_F(IsolateSubject, KeepsTheGroundOnRequest) {
    const Mesh mesh = isolate(figure, true).mesh;
    EXPECT_TRUE(flaws_of(mesh).manifold());
    EXPECT_LT(gap(mesh, {0.6F, 0.6F, floor}), voxel);
}

TEST_F(IsolateSubject, StandsOnATiltedRoughGround) {
    const Vec3f up = normalized(Vec3f{0.05F, -0.03F, 1});
    const Subject subject = isolate([&](const Vec3f& p) {
        return std::min(length(p - Vec3f{0, 0, -0.2F}) - 0.4F,
                        dot(p, up) - floor + voxel * synthetic::noise(p * 15.0F).x);
    });
    EXPECT_GT(dot(subject.upright_from_region.rotation.z, up.as<double>()), 0.9999);
    EXPECT_NEAR(subject.size.x, 0.8, voxel);
    EXPECT_TRUE(flaws_of(subject.mesh).watertight());
}

TEST_F(IsolateSubject, KeepsAFootThatHasSunkIntoItsGround) {
    constexpr float fine = voxel / 2;
    const auto solid = [&](const Vec3f& p) {
        const float out = std::hypot(p.x, p.y);
        const float cloth = floor + 0.04F * std::clamp((out - 0.3F) / 0.1F, 0.0F, 1.0F);
        return std::min(std::max(out - 0.2F, p.z - floor - 0.6F), p.z - cloth);
    };
    const Subject subject = isolate_subject(field_of(solid, scene.region, fine), scene, {}, {});
    EXPECT_NEAR(subject.size.z, 0.6, 2 * fine);
    EXPECT_NEAR(subject.size.x, 0.4, fine);
    EXPECT_TRUE(flaws_of(subject.mesh).watertight());
}

TEST_F(IsolateSubject, DropsFloatersClutterAndWhatNoCameraSaw) {
    const Mesh mesh = isolate([&](const Vec3f& p) {
                          const float floater = length(p - Vec3f{-0.45F, 0.45F, 0.4F}) - 0.04F;
                          const float clutter = length(p - Vec3f{0.75F, -0.6F, floor}) - 0.25F;
                          const float cavity = length(p - Vec3f{0, 0, -0.25F}) - 0.12F;
                          return std::max(std::min({figure(p), floater, clutter}), -cavity);
                      }).mesh;
    EXPECT_LT(worst_error(mesh), 0.3);
    EXPECT_TRUE(flaws_of(mesh).watertight());
}

TEST_F(IsolateSubject, SparesAThinPartThatTrainingLeftInPieces) {
    const Mesh mesh = isolate([&](const Vec3f& p) {
                          const float rod =
                              synthetic::box_distance(p - Vec3f{0, -0.5F, -0.2F}, {0.015F, 0.15F, 0.015F});
                          return std::min(figure(p), rod);
                      }).mesh;
    EXPECT_LT(gap(mesh, {0, -0.65F, -0.2F}), 1.5 * voxel);
}

TEST_F(IsolateSubject, PutsALidInPlaceOfAnUnseenBack) {
    std::erase_if(scene.views,
                  [&](const View& view) { return in_region_frame(view.camera, scene.region).centre().x < 2; });
    scene.region.ground.reset();
    const Mesh mesh = isolate([](const Vec3f& p) {
                          const float junk = synthetic::box_distance(p - Vec3f{-0.8F, 0, -0.1F}, {0.6F, 0.1F, 0.1F});
                          return std::min(length(p) - 0.35F, junk);
                      }).mesh;
    EXPECT_TRUE(flaws_of(mesh).watertight());
    EXPECT_GT(bounds(mesh.positions).low.x, -0.35);
    EXPECT_GT(volume_of(mesh), 0.09);
}

TEST_F(IsolateSubject, ALidKeepsBehindAHollowFront) {
    std::erase_if(scene.views,
                  [&](const View& view) { return in_region_frame(view.camera, scene.region).centre().x < 2; });
    scene.region.ground.reset();
    const Solid dish = [](const Vec3f& p) { return std::max(p.x, 0.45F - length(p - Vec3f{0.2F, 0, 0})); };
    const Mesh mesh = isolate(dish).mesh;
    EXPECT_TRUE(flaws_of(mesh).watertight());
    EXPECT_GT(volume_of(mesh), 0);
    for (const Vec3f& point : mesh.positions) ASSERT_LT(dish(point), voxel);
}

TEST_F(IsolateSubject, DropsWhatMasksShowToBeBackdrop) {
    const Vec3f centre{0, 0, -0.1F};
    scene = synthetic::make_scene({.width = 120, .height = 90, .samples = 1});
    for (View& view : scene.views) {
        const Vec3d ball = in_region_frame(view.camera, scene.region).camera_from_world * centre.as<double>();
        Image& image = own_image(view);
        for (int index = 0; index < 120 * 90; ++index) {
            const int x = index % 120, y = index / 120;
            const Vec3d ray = normalized(view.camera.lens.ray(x + 0.5, y + 0.5));
            if (length(cross(ray, ball)) > 0.31) image.at(x, y) = {0, 0, 0, backdrop_alpha};
        }
    }
    const Subject subject = isolate([&](const Vec3f& p) {
        return std::min(length(p - centre) - 0.3F, synthetic::box_distance(p - centre, {0.6F, 0.6F, 0.03F}));
    });
    EXPECT_LT(subject.size.x, 0.6 + 12 * voxel);
    EXPECT_TRUE(flaws_of(subject.mesh).watertight());
}

TEST_F(IsolateSubject, LeavesTheOpeningOfARingOpen) {
    const Mesh mesh = isolate([&](const Vec3f& p) {
                          return std::min(std::hypot(std::hypot(p.x, p.y) - 0.4F, p.z - floor) - 0.15F, p.z - floor);
                      }).mesh;
    EXPECT_TRUE(flaws_of(mesh).watertight());
    for (const Face& face : mesh.faces) ASSERT_GT(std::hypot(mesh.centre(face).x, mesh.centre(face).y), 0.24);
}

TEST_F(IsolateSubject, KeepsARoomsWallsFacingInward) {
    scene = synthetic::make_scene({.shape = Shape::room, .width = 40, .height = 30, .samples = 1});
    const Solid room = solid_of(Shape::room, scene.region);
    const Mesh mesh = isolate_subject(field_of(room, scene.region, 0.07F), scene, {}, {}).mesh;
    EXPECT_TRUE(flaws_of(mesh).manifold());
    EXPECT_GT(area_of(mesh), 28);
    for (const Face& face : mesh.faces) {
        const Vec3f centre = mesh.centre(face);
        ASSERT_GT(room(centre + normalized(mesh.area_normal(face)) * 0.03F), room(centre) - 0.01);
    }
    EXPECT_LT(volume_of(mesh), -10);
}

TEST_F(IsolateSubject, SaysSoIfThereIsOnlyGround) {
    EXPECT_THROW((void)isolate([&](const Vec3f& p) { return p.z - floor; }), Error);
    EXPECT_THROW(isolate_subject({}, scene, {}, {}), Error);
}

TEST_F(IsolateSubject, IsWatertightOnAnyTangle) {
    for (int seed = 0; seed < 6; ++seed) {
        const Mesh mesh = isolate([&](const Vec3f& p) {
                              return std::min(length(p) - 0.5F, p.z - floor) +
                                     0.08F * synthetic::fractal(p * 8.0F + Vec3f{9.0F * seed, 0, 0}, 3, 0.8F).x;
                          }).mesh;
        EXPECT_TRUE(flaws_of(mesh).watertight()) << seed;
    }
}

TEST_F(IsolateSubject, CanKeepTheLargestPieceAlone) {
    const Vec3f aside{0.45F, 0.45F, 0.4F};
    const Solid two = [&](const Vec3f& p) { return std::min(length(p) - 0.3F, length(p - aside) - 0.15F); };
    const SurfaceField field = field_of(two, scene.region, voxel);
    EXPECT_LT(gap(isolate_subject(field, scene, {}, {}).mesh, aside), 0.2);
    EXPECT_GT(gap(isolate_subject(field, scene, {.largest_piece = true}, {}).mesh, aside), 0.4);
}

}  // namespace
}  // namespace gradina

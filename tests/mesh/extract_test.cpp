#include "core/mesh/extract.h"

#include <gtest/gtest.h>

#include <numbers>
#include <random>

#include "tests/support/mesh_checks.h"
#include "tools/synthetic/shapes.h"

namespace gradina {
namespace {

constexpr float ball_voxel = 0.05F;

SurfaceField unit_ball() {
    return synthetic::sample_field([](const Vec3f& p) { return length(p) - 1; }, {1.3F, 1.3F, 1.3F}, ball_voxel);
}

TEST(Extract, FindsABallToAFiftiethOfAVoxel) {
    const Mesh mesh = extract_surface(unit_ball());
    EXPECT_TRUE(flaws_of(mesh).watertight());
    EXPECT_NEAR(volume_of(mesh), 4 * std::numbers::pi / 3, 0.01);
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        ASSERT_NEAR(length(mesh.positions[vertex]), 1, ball_voxel / 50);
        ASSERT_GT(dot(mesh.normals[vertex], mesh.positions[vertex]), 0.99);
        ASSERT_EQ(mesh.colours[vertex], (Rgba{128, 128, 128}));
    }
}

TEST(Extract, IsWatertightOnRandomValuesAndExactZeros) {
    std::mt19937 random(1);
    const auto anything = [&](float value) { return value < 0 ? static_cast<float>(random() % 4) - 2 : value; };
    SurfaceField cube{{}, 1, {{}}};
    for (int round = 0; round < 50; ++round) {
        for (int index = 0; index < SurfaceField::points_per_brick; ++index) {
            const bool rim = index % 8 % 7 == 0 || index / 8 % 8 % 7 == 0 || index / 64 % 7 == 0;
            cube.bricks[0].distance[index] = anything(rim ? 1 : -1);
        }
        ASSERT_TRUE(flaws_of(extract_surface(cube)).watertight());
    }
}

TEST(Extract, WorksInBlocksUnderALimitAndLeavesNoCracks) {
    const SurfaceField field =
        synthetic::sample_field([](const Vec3f& p) { return length(p) - 1; }, {1.1F, 1.1F, 1.1F}, 0.01F);
    ASSERT_GT(field.bricks.size(), 3000U);
    const Mesh mesh = extract_surface(field, 40'000);
    EXPECT_NEAR(mesh.faces.size(), 40'000, 400);
    EXPECT_EQ(flaws_of(mesh).open_edges, 0);
    for (const Face& face : mesh.faces) ASSERT_NEAR(length(mesh.centre(face)), 1, 0.002);
}

TEST(Extract, StopsWhereTheBricksEnd) {
    SurfaceField field = unit_ball();
    std::erase_if(field.bricks, [](const auto& brick) { return brick.position.x > 2; });
    const Mesh mesh = extract_surface(field);
    EXPECT_GT(flaws_of(mesh).open_edges, 0);
    EXPECT_NEAR(bounds(mesh.positions).high.x, field.origin.x + 23 * ball_voxel, 1e-5);
    EXPECT_TRUE(extract_surface({}).faces.empty());
}

}  // namespace
}  // namespace gradina

#include <gtest/gtest.h>

#include <random>

#include "tests/kernels/ball.h"

namespace gradina::kernels {
namespace {

TEST(March, RaysStopOnTheSurfaceAndOutlinesAreHalfClear) {
    Ball ball(0);
    Bricks& bricks = ball.bricks;
    bricks.values()
        .slice(0, first_stored_slot)
        .copy_(ball.values.view(bricks.values().sizes()).slice(0, first_stored_slot));
    bricks.follow_surface();
    ASSERT_LT(bricks.slots(), first_stored_slot + 64);

    std::mt19937 random(5);
    std::normal_distribution<float> normal;
    const auto direction = [&] { return normalized(Vec3f{normal(random), normal(random), normal(random)}); };
    for (int round = 0; round < 300; ++round) {
        const Vec3f forward = direction();
        const Vec3f aside = normalized(cross(forward, direction()));
        const auto traced = [&](float miss) {
            const Ray<float> ray{Ball::centre.as<float>() + aside * miss - forward * 60.0F, forward};
            return Path(Walk<float>(bricks.on_device(), ray, 0, 1.5F, random_fraction<float>(round, 0), true));
        };
        const Path<float> hit = traced(3);
        ASSERT_GT(hit.count, 0);
        EXPECT_LT(hit.light, 0.03);
        EXPECT_NEAR(Encounter<float>(hit.segments[0]).along, 60 - std::sqrt(Ball::radius * Ball::radius - 9), 0.25);
        EXPECT_NEAR(traced(Ball::radius).light, 0.5, 0.1);
        const Path<float> miss = traced(Ball::radius + 1.6F);
        EXPECT_EQ(miss.light, 1);
        EXPECT_TRUE(miss.escaped);
    }
}

}  // namespace
}  // namespace gradina::kernels

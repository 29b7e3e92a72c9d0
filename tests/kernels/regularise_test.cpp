#include <ATen/Context.h>
#include <gtest/gtest.h>

#include "tests/kernels/ball.h"

namespace gradina::kernels {
namespace {

at::Tensor prior_gradient(const Ball& ball, const PriorSettings& settings) {
    TensorSink sink{ball.values * 0};
    const RegulariseOf<double> kernel{ball.lattice(), data_of<Vec3i>(ball.bricks.positions()), settings};
    for (int slot = first_stored_slot; slot < ball.bricks.slots(); ++slot) {
        for (int point = 0; point < brick_points; ++point) kernel.run<double>(slot, point, sink);
    }
    return sink.lattice;
}

TEST(Regularise, SmoothnessMatchesAutograd) {
    at::manual_seed(6);
    const Ball ball(0.3);
    const at::Tensor values = ball.values.clone().set_requires_grad(true);
    const at::Tensor grid =
        values.index_select(0, ball.quad_at.flatten()).view({Ball::side, Ball::side, Ball::side, 4});
    at::Tensor bend = grid.select(3, 3) * -6;
    at::Tensor variation = bend * 0;
    for (int k = 0; k < 6; ++k) {
        const at::Tensor beside = grid.roll(k % 2 * 2 - 1, k / 2);
        bend = bend + beside.select(3, 3);
        variation = variation + ((beside - grid).slice(3, 0, 3).square().sum(3) + albedo_noise).sqrt();
    }
    const at::Tensor nearness = (1 - (grid.select(3, 3).detach() / smoothed_band).square()).clamp_min(0);
    const double sharpness = 1 / PriorSettings{}.crease;
    (nearness * (0.5 * ((bend * sharpness).square() + 1).sqrt() / square(sharpness) + 0.25 * variation))
        .sum()
        .backward();
    EXPECT_LT(relative_difference(prior_gradient(ball, {.curvature = 0.5F, .albedo = 0.25F}), values.grad()), 1e-9);
}

TEST(Regularise, TheEikonalPullRestoresAFlattenedDistance) {
    const Ball truth(0);
    Ball ball(0);
    ball.values.select(1, 3) *= 0.5;
    const at::Tensor band = (truth.values.select(1, 3).abs() - 2.5).abs() < 0.5;
    const auto error = [&] {
        return (ball.values - truth.values).select(1, 3).masked_select(band).abs().mean().item<double>();
    };
    const double before = error();
    for (int round = 0; round < 12; ++round) ball.values -= prior_gradient(ball, {.eikonal = 0.4F});
    EXPECT_LT(error(), before / 5);
}

}  // namespace
}  // namespace gradina::kernels

// The hand-written gradient of the ray loss, against LibTorch's autograd of the same loss stated in tensors.
#include <ATen/Context.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/grid_sampler_2d.h>
#include <ATen/ops/grid_sampler_3d.h>
#include <ATen/ops/linalg_cross.h>
#include <ATen/ops/randn.h>
#include <ATen/ops/tensor.h>
#include <gtest/gtest.h>

#include "tests/kernels/ball.h"

namespace gradina::kernels {
namespace {

using at::Tensor;

Tensor tensor_of(const Vec3d& v) { return at::tensor({v.x, v.y, v.z}, at::kDouble); }

// `grid` is [z, y, x, channel]; `point` is in its cells.
Tensor trilinear(const Tensor& grid, const Tensor& point) {
    const Tensor where = (point * 2 / (grid.size(0) - 1) - 1).view({1, 1, 1, 1, 3});
    return at::grid_sampler_3d(grid.permute({3, 0, 1, 2}).unsqueeze(0), where, 0, 1, true).flatten();
}

// The same value, with its gradient scaled.
Tensor with_gradient_times(const Tensor& value, double factor) {
    return value.detach() + (value - value.detach()) * factor;
}

class Oracle {
public:
    Oracle(const Ball& ball, const Tensor& shared, const ViewGeometry& view, const LossSettings& settings)
        : values(ball.values.clone().set_requires_grad(true)),
          parameters(shared.clone().set_requires_grad(true)),
          view_(view),
          settings_(settings) {
        grid_ = values.index_select(0, ball.quad_at.flatten()).view({Ball::side, Ball::side, Ball::side, 4});
        const Tensor first_points = ball.quad_at.slice(0, 0, {}, 8).slice(1, 0, {}, 8).slice(2, 0, {}, 8);
        probes_ = values.index_select(0, first_points.flatten() + probe_offset).view({4, 4, 4, 4});
    }

    // The path gives only the distances along the ray at which to look.
    Tensor loss(const Ray<double>& ray, const Path<double>& path, const Tensor& colour, const Tensor& background,
                double radius2) {
        const Tensor origin = tensor_of(ray.origin) + of_view(offset::shift) * view_.reach;
        const Tensor direction =
            tensor_of(ray.direction) + at::linalg_cross(of_view(offset::turn), tensor_of(ray.direction));
        const Tensor gain = of_view(offset::exposure) + 1 +
                            (parameters[offset::vignette] + parameters[offset::vignette + 1] * radius2) * radius2;
        Tensor light = at::tensor({1.0}, at::kDouble)[0];
        Tensor total = light * 0;
        Tensor behind = error(background - colour) - settings_.empty_bonus;
        for (int k = 0; k < path.count; ++k) {
            const Segment<double>& segment = path.segments[k];
            std::vector<Tensor> points;
            points.reserve(segment.count);
            for (int i = 0; i < segment.count; ++i) points.push_back(origin + direction * segment.points[i].along);
            const Tensor samples = read_all(points);
            const Tensor shares = weights(samples.select(1, 3), segment.fresh, light).first.detach();
            const Tensor share = shares / shares.sum().clamp_min(1e-6F);

            // The distances pass on a gradient only by an offset that they all share.
            const Tensor offset = share.dot(samples.select(1, 3));
            const auto [weight, left] =
                weights(samples.select(1, 3).detach() + offset - offset.detach(), segment.fresh, light);
            const Tensor slopes = slopes_at(points);
            const auto contrast = share.dot(slopes.select(2, 1).square().sum(1)).item<double>();
            const double plainness = 1 / (contrast / square(settings_.plain) + 1);
            const Tensor lit =
                shade(with_gradient_times(share.matmul(slopes.select(2, 3)), settings_.shading * plainness),
                      (origin + share.matmul(at::stack(points) - origin)).detach(), direction.detach());
            const Tensor errors = error((samples.slice(1, 0, 3) * lit[0] + lit[1]) * gain - colour);

            // The weights are taught by errors that are evened out at edges and under highlights.
            const auto excess = (colour - share.matmul(samples.slice(1, 0, 3)) * lit[0] * gain).min().item<double>();
            const double kept =
                1 / (square(std::max(excess - 0.1F, 0.0) * 15) + 1) / (contrast / square(settings_.edge) + 1);
            const Tensor evened =
                ((left < light).item<bool>() ? share.dot(errors).lerp(errors, kept) : errors).detach();
            total = total + weight.dot(evened) + weight.detach().dot(errors - errors.detach());
            light = left;
            if (!path.escaped) behind = evened[-1];
        }
        return total + light * behind;
    }

    Tensor values;
    Tensor parameters;

private:
    [[nodiscard]] Tensor of_view(int first) const { return parameters.narrow(0, offset::of_view(0) + first, 3); }

    [[nodiscard]] Tensor read_all(const std::vector<Tensor>& points) const {
        std::vector<Tensor> rows;
        rows.reserve(points.size());
        for (const Tensor& point : points) rows.push_back(trilinear(grid_, point));
        return at::stack(rows);
    }

    [[nodiscard]] Tensor error(const Tensor& difference) const {
        const Tensor size = (difference.square().sum(-1) + settings_.noise * settings_.noise).sqrt();
        return size / (1 + size / settings_.outlier);
    }

    // The light that each point stops, and what is left.
    [[nodiscard]] std::pair<Tensor, Tensor> weights(const Tensor& distances, bool fresh, const Tensor& arriving) const {
        const Tensor x = (distances / settings_.softness).clamp(-1, 1);
        const Tensor clear = 0.5 + 0.75 * x - 0.25 * x.pow(3);
        Tensor light = fresh ? arriving * clear[0] : arriving;
        std::vector<Tensor> stopped{arriving - light};
        for (int i = 1; i < clear.size(0); ++i) {
            const Tensor pass = clear[i] / clear[i - 1].clamp_min(least_clearness);
            const Tensor next = pass.item<double>() < 1 ? light * pass : light;
            stopped.back() = stopped.back() + (light - next) / 2;
            stopped.push_back((light - next) / 2);
            light = next;
        }
        return {at::stack(stopped), light};
    }

    // Along an axis a cell is linear, so the difference across it is the derivative. Gives [point, axis, channel].
    [[nodiscard]] Tensor slopes_at(const std::vector<Tensor>& points) const {
        std::vector<Tensor> axes;
        for (int axis = 0; axis < 3; ++axis) {
            std::vector<Tensor> low;
            std::vector<Tensor> high;
            for (const Tensor& point : points) {
                low.push_back(point.detach().clone());
                low.back()[axis].floor_();
                high.push_back(low.back().clone());
                high.back()[axis].add_(1);
            }
            axes.push_back(read_all(high) - read_all(low));
        }
        return at::stack(axes, 1);
    }

    // The diffuse factor and the sheen.
    [[nodiscard]] Tensor shade(const Tensor& slope, const Tensor& point, const Tensor& ray_direction) const {
        const Tensor turn = upload<Mat3f>({view_.light_from_lattice}, at::kCPU).view({3, 3}).to(at::kDouble);
        const Tensor normal = turn.mv(slope * (slope.square().sum() + 1e-4F).rsqrt());
        const Tensor direction = turn.mv(ray_direction);
        const Tensor facing = -normal.dot(direction).unsqueeze(0);
        const Tensor mirrored = direction + 2 * facing * normal;
        const Tensor on_map = mirrored.slice(0, 0, 2) * ((2 * mirrored[2] + 2).clamp_min(0) + 0.02F).rsqrt();
        const Tensor map =
            parameters.slice(0, offset::reflections, offset::vignette).view({1, reflection_side, reflection_side, 4});
        const Tensor seen =
            at::grid_sampler_2d(map.permute({0, 3, 1, 2}), on_map.view({1, 1, 1, 2}), 0, 1, true).flatten();
        const Tensor input = at::cat({normal, trilinear(probes_, point / brick_side),
                                      at::cat({mirrored, facing, seen}) * settings_.gloss, facing.detach() * 0 + 1});
        const auto layer = [&](int first, int rows, const Tensor& in) {
            return parameters.narrow(0, first, rows * in.size(0)).view({rows, -1}).mv(in);
        };
        const Tensor hidden =
            layer(offset::second_layer, network_width, layer(offset::first_layer, network_width, input).relu()).relu();
        const Tensor out = layer(offset::last_layer, network_outputs, hidden);
        return at::stack({out.slice(0, 0, 3) / 4 + out[6] + 1, out.slice(0, 3, 6) / 4 + out[7]});
    }

    ViewGeometry view_;
    LossSettings settings_;
    Tensor grid_;
    Tensor probes_;
};

TEST(RayGradient, MatchesAutograd) {
    at::manual_seed(4);
    const Ball ball(0.4);
    const Tensor shared = at::randn({offset::of_view(1)}, at::kDouble) * 0.2;
    shared.slice(0, offset::of_view(0) + offset::turn) *= 0.01;
    const Vec3d eye{50, 30, 40};
    constexpr int size = 8;
    const ViewGeometry view{look_at(eye, Ball::centre, {0, 0, 1}).rotation.as<float>(),
                            {{0, 1, 0}, {0, 0, 1}, {1, 0, 0}},  // a turn that floats hold exactly
                            eye.as<float>(),
                            45,
                            20,
                            20,
                            4,
                            4,
                            size,
                            size};
    const Tensor photo = (at::rand({size * size, 4}) * 255).to(at::kByte);
    photo.select(1, 3).fill_(255);
    const std::vector<Quad<float>> background(Backdrops::side * Backdrops::side, {0.25F, 0.5F, 0.75F, 0});
    const LossSettings settings{.softness = 2,
                                .gloss = 0.75F,
                                .noise = 0.03125F,
                                .outlier = 0.5F,
                                .shading = 0.5F,
                                .plain = 0.5F,
                                .edge = 0.25F,
                                .empty_bonus = 0.01F,
                                .weight = 1};
    const TrainRaysOf<double> kernel{.lattice = ball.lattice(),
                                     .shared = data_of<double>(shared),
                                     .photos = {&view, data_of<int>(photo)},
                                     .backdrops = {background.data()},
                                     .settings = settings};

    TensorSink sink{ball.values * 0, shared * 0};
    Oracle oracle(ball, shared, view, settings);
    Tensor total = shared[0] * 0;
    int grazing = 0;
    for (int k = 0; k < size * size; ++k) {
        const Pixel<double> pixel = Blocks(view, 1).centre<double>(k);
        const auto jitter = random_fraction<double>(k, 0);
        kernel.descend(Tile{}, pixel, jitter, 0, sink);
        const Ray<double> ray = ray_through(view, pixel);
        const Path path(Walk<double>(kernel.lattice, refined(ray, view, kernel.shared + offset::of_view(0)), 0,
                                     settings.softness, jitter, true));
        ASSERT_TRUE(path.valid);
        grazing += path.light > 0.05 && path.light < 0.95 ? 1 : 0;
        total = total + oracle.loss(ray, path, photo[k].slice(0, 0, 3).to(at::kDouble) * (1.0F / 255),
                                    tensor_of({0.25, 0.5, 0.75}), TrainRays::radius_squared(view, pixel));
    }
    ASSERT_GT(grazing, 5);
    total.backward();

    constexpr double tolerance = 1e-9;
    EXPECT_LT(relative_difference(sink.shared[offset::loss], total.detach()), tolerance);
    for (int channel = 0; channel < 4; ++channel) {
        EXPECT_LT(relative_difference(sink.lattice.select(1, channel), oracle.values.grad().select(1, channel)),
                  tolerance)
            << channel;
    }
    const int of_view = offset::of_view(0);
    for (const auto& [first, end] : {std::pair{offset::first_layer, offset::second_layer},
                                     {offset::second_layer, offset::last_layer},
                                     {offset::last_layer, offset::reflections},
                                     {offset::reflections, offset::vignette},
                                     {offset::vignette, offset::loss},
                                     {of_view, of_view + offset::turn},
                                     {of_view + offset::turn, of_view + offset::shift},
                                     {of_view + offset::shift, of_view + offset::shift + 3}}) {
        EXPECT_LT(relative_difference(sink.shared.slice(0, first, end), oracle.parameters.grad().slice(0, first, end)),
                  tolerance)
            << first;
    }
}

}  // namespace
}  // namespace gradina::kernels

#include "core/train/background.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/core/grad_mode.h>
#include <ATen/ops/adaptive_avg_pool2d.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/grid_sampler_2d.h>
#include <ATen/ops/linspace.h>
#include <ATen/ops/randint.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/upsample_bilinear2d.h>

#include <numbers>

#include "core/kernels/inspect.h"
#include "core/math/spread.h"

namespace gradina {
namespace {

using namespace kernels;

constexpr int backdrop_side = Backdrops::side;
constexpr int shell_count = 12;

// Where each of a view's backdrop pixels leaves each shell, as [shell, pixel, 2] in the shells' maps. The shells are
// the lattice's box, grown in even steps of inverse size; a map is by longitude and the sine of latitude.
at::Tensor crossings(const ViewGeometry& view, const Vec3f& extent, c10::Device device) {
    const at::Tensor steps =
        at::linspace(0.5 / backdrop_side, 1 - 0.5 / backdrop_side, backdrop_side, at::TensorOptions(device));
    const at::Tensor x = ((steps * view.width - view.cx) / view.fx).repeat({backdrop_side});
    const at::Tensor y = ((steps * view.height - view.cy) / view.fy).repeat_interleave(backdrop_side);
    const at::Tensor rotation = upload<Mat3f>({view.camera_from_lattice}, device).view({3, 3});
    const at::Tensor directions = rotation.t().mm(at::stack({x, y, x * 0 + 1})).unsqueeze(1);
    const at::Tensor origin = upload<Vec3f>({view.centre - extent * 0.5F}, device).view({3, 1, 1});
    const at::Tensor growth = at::linspace(0.9, 0.02, shell_count, steps.options()).reciprocal().view({1, -1, 1});
    const at::Tensor half = upload<Vec3f>({extent * 0.5F}, device).view({3, 1, 1}) * growth;
    const at::Tensor exits = ((half - origin * directions.sign()) / directions.abs().clamp_min(1e-9)).amin(0, true);
    const at::Tensor points = origin + directions * exits;
    return at::stack({points[1].atan2(points[0]) / std::numbers::pi, points[2] * points.square().sum(0).rsqrt()}, -1);
}

// `shells` is [shell, RGB and opacity's logit, row, column]. Returns [RGB, ray].
at::Tensor composite(const at::Tensor& shells, const at::Tensor& where) {
    const at::Tensor read = at::grid_sampler_2d(shells, where.unsqueeze(1), 0, 1, false).squeeze(2);
    const std::vector<at::Tensor> parts = read.split_with_sizes({3, 1}, 1);
    return (parts[0] * parts[1].softmax(0)).sum(0);
}

// The backdrop pixels of a view that are well clear of the surface and may be used, as booleans.
at::Tensor clear_pixels(const ViewGeometry& view, const at::Tensor& findings) {
    const Blocks blocks(view, tile_side);
    const at::Tensor found = findings.narrow(0, 0, blocks.count());
    const at::Tensor blocked =
        (found.select(1, 3) < Survey::far).to(at::kFloat).view({1, 1, blocks.rows, blocks.columns});
    const at::Tensor whole =
        at::upsample_bilinear2d(blocked, {blocks.rows * tile_side / 2, blocks.columns * tile_side / 2}, false);
    return at::adaptive_avg_pool2d(whole.slice(2, 0, view.height / 2).slice(3, 0, view.width / 2),
                                   {backdrop_side, backdrop_side})
               .flatten() < 0.02;
}

// Adam from coarse maps to fine ones. `where` is [ray, shell, 2], and `colours` is [RGB, ray].
at::Tensor fit_shells(const at::Tensor& where, const at::Tensor& colours, const Progress& progress) {
    const at::AutoGradMode with_gradients(true);
    constexpr int steps = 40;
    constexpr int rays = 1 << 13;
    constexpr int levels = 3;
    auto generator = at::detail::createCPUGenerator(1);
    at::Tensor shells = zeros_on(where.device(), {shell_count, 4, 2, 2});
    shells.slice(1, 0, 3).copy_(colours.mean(1).view({3, 1, 1}));
    const at::Tensor rates = upload<float>({0.03F, 0.03F, 0.03F, 0.3F}, where.device()).view({4, 1, 1});
    for (int level = 0; level < levels; ++level) {
        shells = at::upsample_bilinear2d(shells.detach(), {24 << level, 64 << level}, false).set_requires_grad(true);
        at::Tensor mean = shells.detach() * 0;
        at::Tensor variance = mean.clone();
        for (int step = 0; step < steps; ++step) {
            progress.advance((level + static_cast<double>(step) / steps) / levels, "Learning the background");
            const at::Tensor picked = at::randint(where.size(0), {rays}, generator, at::kLong).to(where.device());
            const at::Tensor difference =
                composite(shells, where.index_select(0, picked).transpose(0, 1)) - colours.index_select(1, picked);
            (difference.square().sum(0) + 1e-3).sqrt().sum().backward();
            const at::Tensor gradient = std::exchange(shells.mutable_grad(), {});
            mean.lerp_(gradient, 0.25);
            variance.mul_(0.95).addcmul_(gradient, gradient, 0.05);
            shells.detach().addcdiv_(mean * rates, variance.sqrt().add_(0.01),
                                     -(1.1 - static_cast<double>(step) / steps));
        }
    }
    return shells.detach();
}

}  // namespace

at::Tensor fit_background(const PhotoSet& photos, const LatticeFrame& frame, const at::Tensor& findings,
                          const Exchange& exchange, const Progress& progress) {
    const c10::Device device = findings.device();
    std::vector<at::Tensor> where;
    std::vector<at::Tensor> colours;
    for (const int view : even_spread(photos.count(), 100)) {
        const at::Tensor clear = clear_pixels(photos.views()[view], findings[view]).nonzero().flatten();
        const at::Tensor picture = photos.picture(view).permute({2, 0, 1}).slice(0, 0, 3).to(at::kFloat) / 255;
        where.push_back(crossings(photos.views()[view], frame.extent(), device).transpose(0, 1).index_select(0, clear));
        colours.push_back(
            at::adaptive_avg_pool2d(picture, {backdrop_side, backdrop_side}).flatten(1).index_select(1, clear));
    }
    at::Tensor backdrops = zeros_on(device, {photos.count(), backdrop_side * backdrop_side, 4});
    const at::Tensor all_colours = at::cat(colours, 1);
    if (all_colours.size(1) == 0) return backdrops;
    const at::Tensor shells = fit_shells(at::cat(where), all_colours, progress);
    const auto [first, end] = exchange.own_parts(photos.count());
    for (int view = first; view < end; ++view) {
        backdrops[view].slice(1, 0, 3).copy_(
            composite(shells, crossings(photos.views()[view], frame.extent(), device)).t());
    }
    exchange.share_parts(backdrops);
    return backdrops;
}

}  // namespace gradina

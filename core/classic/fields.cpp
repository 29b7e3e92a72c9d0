#include "core/classic/fields.h"

#include <ATen/core/grad_mode.h>
#include <ATen/ops/_weight_norm.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/softplus.h>
#include <ATen/ops/stack.h>

#include <numbers>

namespace gradina::classic {
namespace {

constexpr double softplus_sharpness = 100;

// The real spherical harmonics of unit vectors, as [N, 16].
at::Tensor harmonics(const at::Tensor& directions) {
    const at::Tensor x = directions.select(1, 0), y = directions.select(1, 1), z = directions.select(1, 2);
    const at::Tensor xx = x * x, yy = y * y, zz = z * z, xy = x * y, flat = xx - yy, tall = 5 * zz - 1;
    const std::vector<float> norms{0.2821F, 0.4886F, 0.4886F, 0.4886F, 1.0925F, 1.0925F, 0.3154F, 1.0925F,
                                   0.5463F, 0.5900F, 2.8906F, 0.4570F, 0.3732F, 0.4570F, 1.4453F, 0.5900F};
    return at::stack({xx + yy + zz, y, z, x, xy, y * z, 3 * zz - 1, x * z, flat, y * (3 * xx - yy), xy * z, y * tall,
                      z * (tall - 2), x * tall, z * flat, x * (xx - 3 * yy)},
                     1) *
           upload(norms, directions.device()).flatten();
}

// A point outside the sphere as its direction and inverse distance (Zhang et al. 2020), with their sines and cosines.
at::Tensor inverted_fourier(const at::Tensor& points) {
    const at::Tensor nearness = points.square().sum(1, true).clamp_min(1).rsqrt();
    const at::Tensor place = at::cat({points * nearness, nearness}, 1);
    const at::Tensor octaves = at::arange(fourier_octaves, points.options()).exp2() * std::numbers::pi;
    const at::Tensor angles = (place.unsqueeze(2) * octaves).flatten(1);
    return at::cat({place, angles.sin(), angles.cos()}, 1);
}

// Unit vectors to the corners of a tetrahedron or an octahedron.
std::vector<Vec3f> tap_directions(int taps) {
    if (taps == 6) return {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    const float a = std::numbers::inv_sqrt3_v<float>;
    return {{a, a, a}, {a, -a, -a}, {-a, a, -a}, {-a, -a, a}};
}

at::Tensor grid_density(const at::Tensor& output) { return (output.squeeze(1) - 1).clamp_max(15).exp(); }

}  // namespace

int active_levels(const Model& model, const Phase& phase, int grid) {
    return grid == 0 ? phase.levels : model.layout.grids[grid].level_count;
}

at::Tensor contracted(const at::Tensor& points) {
    const at::Tensor nearness = points.abs().amax(-1, true).clamp_min(1).reciprocal();
    return points * (nearness * (2 - nearness));
}

at::Tensor unit_vectors(const at::Tensor& vectors) { return vectors * (vectors.square().sum(1, true) + 1e-12).rsqrt(); }

Fields::Fields(const Model& trained, const Phase& now)
    : model(trained),
      phase(now),
      networks_(trained.networks().values.flatten().detach().requires_grad_(at::GradMode::is_enabled())),
      pieces_(networks_.split_with_sizes(trained.layout.pieces)) {
    const Layout& layout = model.layout;
    std::vector<Network> all = layout.proposals;
    all.insert(all.end(), {layout.distance, layout.colour, layout.background, layout.background_colour});
    for (const Network& network : all) {
        for (const Layer& layer : network) {
            at::Tensor& weights = pieces_[layer.piece];
            weights = weights.view({layer.outputs, layer.inputs});
            if (layer.normalised) weights = at::_weight_norm(weights, pieces_[layer.piece + 2].unsqueeze(1));
        }
    }
    at::Tensor& first = pieces_[layout.distance.front().piece];
    first = first.slice(1, 0, layout.grids[0].columns(phase.levels));
}

at::Tensor Fields::look_up(int index, const at::Tensor& points) {
    const Grid& grid = model.layout.grids[index];
    const int levels = active_levels(model, phase, index);
    const at::Tensor places = points.contiguous();
    const at::Tensor rows = model.device.empty({points.size(0), grid.columns(levels)});
    rows.slice(1, 0, 3).copy_(places);
    rows.select(1, 3).zero_();
    for (int level = 0; level < levels && points.size(0) > 0; ++level) {
        model.device.run(
            Encode{grid.levels[level], grid.reach, data_of<float>(model.tables[index].values), data_of<Vec3f>(places),
                   data_of<float>(rows) + grid.columns(level), grid.columns(levels)},
            points.size(0), grid.features);
    }
    if (at::GradMode::is_enabled()) lookups_.push_back({index, places, rows.requires_grad_()});
    return rows;
}

at::Tensor Fields::through(const Layer& layer, const at::Tensor& inputs) const {
    return at::linear(inputs, pieces_[layer.piece], pieces_[layer.piece + 1]);
}

at::Tensor Fields::hidden_of(const Network& network, const at::Tensor& inputs) const {
    at::Tensor hidden = inputs;
    for (const Layer& layer : std::span(network).first(network.size() - 1))
        hidden = through(layer, layer.inputs > hidden.size(1) ? at::cat({hidden, inputs}, 1) : hidden).relu_();
    return hidden;
}

at::Tensor Fields::output_of(const Network& network, const at::Tensor& inputs) const {
    return through(network.back(), hidden_of(network, inputs));
}

at::Tensor Fields::hidden_at(const at::Tensor& points) {
    at::Tensor hidden = look_up(0, points);
    for (const Layer& layer : std::span(model.layout.distance).first(model.recipe.distance_layers))
        hidden = at::softplus(through(layer, hidden), softplus_sharpness);
    return hidden;
}

at::Tensor Fields::distance(const at::Tensor& points) {
    return through(model.layout.distance.back(), hidden_at(points)).squeeze(1);
}

Shape Fields::shape(const at::Tensor& points) {
    const Network& network = model.layout.distance;
    const int taps = model.recipe.taps;
    const double step = phase.tap_distance;
    const at::Tensor hidden = hidden_at(points);
    const at::Tensor middle = through(network.back(), hidden);
    const at::Tensor directions = upload(tap_directions(taps), points.device());
    const at::Tensor rises =
        distance((points.unsqueeze(1) + directions * step).view({-1, 3})).view({-1, taps}) - middle;

    // Neuralangelo takes the Laplacian, and bakedangelo each axis's second derivative.
    const at::Tensor bend = model.recipe.baked() && taps == 6 ? rises.view({-1, 3, 2}).sum(2).abs().mean(1)
                                                              : rises.sum(1).abs() * (6.0 / taps);
    const at::Tensor features = through(network[network.size() - 2], hidden);
    return {middle.squeeze(1), rises.mm(directions * (3 / (taps * step))), bend / (step * step),
            model.recipe.baked() ? features : at::softplus(features, softplus_sharpness)};
}

at::Tensor Fields::proposal_density(int round, const at::Tensor& points) {
    return grid_density(output_of(model.layout.proposals[round], look_up(1 + round, points)));
}

at::Tensor Fields::seen(const at::Tensor& directions, const at::Tensor& views) const {
    if (model.recipe.has_appearance == 0) return harmonics(directions);
    const at::Tensor all = pieces_[Layout::appearance_piece].view({-1, model.recipe.appearance});
    return at::cat({harmonics(directions),
                    views.defined() ? all.index_select(0, views) : all.mean(0, true).expand({directions.size(0), -1})},
                   1);
}

at::Tensor Fields::colour(const at::Tensor& points, const Shape& shape, const at::Tensor& seen) const {
    return output_of(model.layout.colour, at::cat({points, unit_vectors(shape.slope), shape.features, seen}, 1))
        .sigmoid();
}

Medium Fields::background(const at::Tensor& points, const at::Tensor& seen) {
    const Layout& layout = model.layout;
    const bool gridded = layout.background_grid >= 0;
    const at::Tensor hidden = hidden_of(
        layout.background, gridded ? look_up(layout.background_grid, contracted(points)) : inverted_fourier(points));
    const at::Tensor density = through(layout.background.back(), hidden);
    return {gridded ? grid_density(density) : at::softplus(density.squeeze(1)),
            output_of(layout.background_colour, at::cat({hidden, seen}, 1)).sigmoid()};
}

Gradients Fields::backward(const at::Tensor& loss) {
    loss.backward();
    for (Lookup& lookup : lookups_) lookup.rows = lookup.rows.grad().contiguous();
    return {networks_.grad(), std::move(lookups_)};
}

}  // namespace gradina::classic

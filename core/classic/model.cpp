#include "core/classic/model.h"

#include <numbers>
#include <numeric>

namespace gradina::classic {
namespace {

constexpr int network_row = 8;

Network add_network(std::vector<std::int64_t>& pieces, const std::vector<std::array<int, 2>>& shapes, bool normalised) {
    Network network;
    for (const auto [inputs, outputs] : shapes) {
        network.push_back({inputs, outputs, normalised, static_cast<int>(pieces.size())});
        pieces.insert(pieces.end(), {inputs * outputs, outputs});
        if (normalised) pieces.push_back(outputs);
    }
    return network;
}

// Hidden layers of one width, and a last layer.
std::vector<std::array<int, 2>> stack_of(int inputs, int layers, int width, int outputs) {
    std::vector<std::array<int, 2>> shapes(layers + 1, {width, width});
    shapes.front()[0] = inputs;
    shapes.back()[1] = outputs;
    return shapes;
}

class Initialiser {
public:
    Initialiser(const Model& model, const at::Tensor& table)
        : model_(model), pieces_(table.flatten().split_with_sizes(model.layout.pieces)) {}

    void fill() const {
        const Layout& layout = model_.layout;
        pieces_[Layout::sharpness_piece].fill_(model_.recipe.start_sharpness);
        for (const Network& network : {layout.colour, layout.background, layout.background_colour}) fill_plain(network);
        for (const Network& network : layout.proposals) fill_plain(network);
        fill_sphere();
    }

private:
    // Between -1 and 1.
    [[nodiscard]] at::Tensor random(const Layer& layer) const {
        return model_.device.noise(0, layer.outputs, layer.inputs, model_.recipe.seed * 1000 + layer.piece) * 1.9998 -
               0.9999;
    }

    void set(const Layer& layer, const at::Tensor& weights) const {
        pieces_[layer.piece].copy_(weights.flatten());
        if (layer.normalised) pieces_[layer.piece + 2].copy_(weights.norm(2, 1));
    }

    void fill_plain(const Network& network) const {
        for (const Layer& layer : network) set(layer, random(layer) * std::sqrt(3.0 / layer.inputs));
    }

    void fill_sphere() const {
        const Network& network = model_.layout.distance;
        for (const Layer& layer : std::span(network).first(network.size() - 1)) {
            const at::Tensor weights = random(layer).erfinv() * (2 / std::sqrt(layer.outputs));
            if (&layer == &network.front()) weights.zero_().slice(1, 0, 3).copy_(even_directions(layer.outputs));
            set(layer, weights);
        }
        const Layer& last = network.back();
        const double sign = model_.recipe.inside_out != 0 ? -1 : 1;
        set(last, random(last) * 1e-4 + sign * std::sqrt(std::numbers::pi / last.inputs));
        pieces_[last.piece + 1].fill_(-sign * model_.recipe.start_radius);
    }

    // Random directions give a round start only to a wide layer, so these follow a Fibonacci spiral. Their length is
    // the mean of the random ones'.
    [[nodiscard]] at::Tensor even_directions(int count) const {
        std::vector<Vec3f> directions;
        for (int k = 0; k < count; ++k) {
            const double z = (2 * k + 1.0) / count - 1;
            const double turn = 2 * std::numbers::pi * std::numbers::phi * k;
            const Vec3d unit{std::sqrt(1 - z * z) * std::cos(turn), std::sqrt(1 - z * z) * std::sin(turn), z};
            directions.push_back((unit * (4 / std::sqrt(std::numbers::pi * count))).as<float>());
        }
        return upload(directions, model_.device.place());
    }

    const Model& model_;
    std::vector<at::Tensor> pieces_;
};

}  // namespace

Layout::Layout(const Recipe& r, int views) : grids{distance_grid(r)} {
    const int appearance = r.has_appearance != 0 ? r.appearance : 0;
    const int seen = direction_columns + appearance;
    pieces = {1, views * appearance};

    auto shapes = stack_of(grids[0].columns(r.levels), r.distance_layers, r.distance_width, r.distance_width);
    shapes.push_back({r.distance_width, 1});
    distance = add_network(pieces, shapes, true);
    colour = add_network(pieces, stack_of(6 + r.distance_width + seen, r.colour_layers, r.colour_width, 3), true);
    for (const int finest : r.baked() ? std::vector{64, 256} : std::vector<int>{}) {
        grids.push_back(make_grid(5, 16, finest, 17, 2, 2));
        proposals.push_back(add_network(pieces, stack_of(grids.back().columns(5), 1, 16, 1), false));
    }

    int width = r.background_width;
    if (r.background == Background::grid) {
        background_grid = static_cast<int>(grids.size());
        grids.push_back(
            make_grid(r.background_levels, 16, 1024, r.background_bits, r.background_levels < 16 ? 4 : 2, 2));
        width = std::min(width, 64);
        shapes = stack_of(grids.back().columns(r.background_levels), 1, width, 1);
    } else {
        shapes = stack_of(4 + 8 * fourier_octaves, r.background_layers, width, 1);
        if (r.background_layers > 4) shapes[4][0] += shapes[0][0];  // a deep network is shown its input again
    }
    if (r.background != Background::none) {
        background = add_network(pieces, shapes, false);
        background_colour = add_network(pieces, stack_of(width + seen, 2, std::max(width / 2, 32), 3), false);
    }
    constexpr int unit = network_row * word_bits;
    pieces.push_back(unit - std::reduce(pieces.begin(), pieces.end()) % unit);
}

std::vector<std::array<std::int64_t, 2>> Layout::table_shapes() const {
    std::vector<std::array<std::int64_t, 2>> shapes;
    shapes.reserve(grids.size() + 1);
    for (const Grid& grid : grids) shapes.push_back({grid.entries(), grid.features});
    shapes.push_back({std::reduce(pieces.begin(), pieces.end()) / network_row, network_row});
    return shapes;
}

Table::Table(at::Tensor given)
    : Optimiser(given),
      values(std::move(given)),
      marks(zeros_on(values.device(), {values.size(0) / word_bits}, at::kInt)) {}

Model::Model(const Recipe& given, int views, const Device& on) : recipe(given), layout(given, views), device(on) {
    for (const Grid& grid : layout.grids)
        tables.emplace_back(device.noise(0, grid.entries(), grid.features, recipe.seed).sub_(0.5).mul_(2e-4));
    tables.emplace_back(zeros_on(device.place(), layout.table_shapes().back()));
    Initialiser(*this, networks().values).fill();
}

Model::Model(const Recipe& given, int views, const Device& on, std::span<const at::Tensor> values)
    : recipe(given), layout(given, views), device(on) {
    for (const at::Tensor& table : values) tables.emplace_back(table.to(device.place(), at::kFloat, false, true));
}

}  // namespace gradina::classic

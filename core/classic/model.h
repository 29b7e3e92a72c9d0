// All that a classic method learns: its hash grids' tables, and the networks' parameters as one more table.
#pragma once

#include "core/classic/device.h"
#include "core/train/optimiser.h"

namespace gradina::classic {

struct Layer {
    int inputs;
    int outputs;
    bool normalised;  // its weights are a direction and a gain for each output (Salimans and Kingma 2016)
    int piece;        // its weights' place among the pieces; its biases and gains follow
};

using Network = std::vector<Layer>;

constexpr int direction_columns = 16;  // spherical harmonics up to degree 3
constexpr int fourier_octaves = 10;

// Where everything is. Grid 0 is the SDF's; the proposals' and the background's follow, if there are any.
struct Layout {
    Layout() = default;
    Layout(const Recipe& recipe, int views);

    [[nodiscard]] std::vector<std::array<std::int64_t, 2>> table_shapes() const;

    std::vector<Grid> grids;
    int background_grid = -1;

    Network distance;  // the hidden layers, then the features' layer, then the distance's
    Network colour;
    Network background;  // the hidden layers, then the density's
    Network background_colour;
    std::vector<Network> proposals;

    // The lengths of the parts of the networks' table. These are the first two; the last is padding.
    static constexpr int sharpness_piece = 0;
    static constexpr int appearance_piece = 1;
    std::vector<std::int64_t> pieces;
};

// [entry, feature], with its optimiser's state.
struct Table : Optimiser {
    explicit Table(at::Tensor given);

    [[nodiscard]] int width() const { return static_cast<int>(values.size(1)); }

    at::Tensor values;
    at::Tensor marks;  // a bit for each entry that may have a gradient
};

struct Model {
    // Untrained: the SDF is a sphere (Atzmon and Lipman 2020), and is the same on every rank.
    Model(const Recipe& given, int views, const Device& on);
    // From the tables' values, which are copied.
    Model(const Recipe& given, int views, const Device& on, std::span<const at::Tensor> values);

    [[nodiscard]] const Table& networks() const { return tables.back(); }

    Recipe recipe;
    Layout layout;
    Device device;
    std::vector<Table> tables;
};

}  // namespace gradina::classic

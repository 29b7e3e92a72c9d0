// The model's fields at points, on LibTorch's autograd. Points are [N, 3], in the bounding sphere's frame, and
// already contracted where the method contracts.
#pragma once

#include "core/classic/model.h"
#include "core/classic/phase.h"

namespace gradina::classic {

// A reading of a grid. Normals come from differences, so no gradient flows to the points, and the rows can be a leaf
// of the graph: the grid's own backward pass takes their gradient afterwards.
struct Lookup {
    int grid;
    at::Tensor points;
    at::Tensor rows;
};

struct Gradients {
    at::Tensor networks;
    std::vector<Lookup> lookups;  // with the gradient in place of the rows
};

struct Shape {
    at::Tensor distance;   // [N]
    at::Tensor slope;      // [N, 3]
    at::Tensor curvature;  // [N], in size
    at::Tensor features;
};

struct Medium {
    at::Tensor density;  // [N]
    at::Tensor colour;   // [N, 3]
};

// One graph, for one thread. It learns if autograd is enabled when it is made. The model must outlive it.
class Fields {
public:
    Fields(const Model& trained, const Phase& now);

    at::Tensor distance(const at::Tensor& points);
    Shape shape(const at::Tensor& points);
    at::Tensor proposal_density(int round, const at::Tensor& points);

    // How each ray sees: its direction, and its view's appearance. With no views, the mean appearance.
    [[nodiscard]] at::Tensor seen(const at::Tensor& directions, const at::Tensor& views) const;
    [[nodiscard]] at::Tensor colour(const at::Tensor& points, const Shape& shape, const at::Tensor& seen) const;
    // These points are not contracted.
    Medium background(const at::Tensor& points, const at::Tensor& seen);

    // NeuS's s.
    [[nodiscard]] at::Tensor sharpness() const { return pieces_[Layout::sharpness_piece].exp(); }

    Gradients backward(const at::Tensor& loss);

    const Model& model;
    const Phase phase;

private:
    at::Tensor look_up(int index, const at::Tensor& points);
    at::Tensor hidden_at(const at::Tensor& points);
    [[nodiscard]] at::Tensor through(const Layer& layer, const at::Tensor& inputs) const;
    [[nodiscard]] at::Tensor hidden_of(const Network& network, const at::Tensor& inputs) const;
    [[nodiscard]] at::Tensor output_of(const Network& network, const at::Tensor& inputs) const;

    at::Tensor networks_;
    std::vector<at::Tensor> pieces_;  // with weights in their final form
    std::vector<Lookup> lookups_;
};

int active_levels(const Model& model, const Phase& phase, int grid);

// Draws all space into the cube from -2 to 2, and leaves that from -1 to 1 as it is (Barron et al. 2022).
at::Tensor contracted(const at::Tensor& points);

at::Tensor unit_vectors(const at::Tensor& vectors);

}  // namespace gradina::classic

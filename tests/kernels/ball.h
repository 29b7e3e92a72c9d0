// A ball in a small lattice, in double precision, with a sink that sums gradients into tensors.
#pragma once

#include <ATen/ops/arange.h>
#include <ATen/ops/rand.h>
#include <ATen/ops/stack.h>

#include "core/kernels/all.h"
#include "core/train/bricks.h"

namespace gradina::kernels {

struct Ball {
    static constexpr int side = 4 * brick_side;
    static constexpr double radius = 7;
    static constexpr Vec3d centre{15.3, 15.9, 16.2};

    Bricks bricks = Bricks::everywhere({1, {4, 4, 4}}, at::kCPU);
    at::Tensor quad_at;  // [z, y, x]: each lattice point's row of `values`
    at::Tensor values;   // [quad, 4]

    // `roughness` is the size of the noise on its distances. Albedos and probes are random.
    explicit Ball(double roughness) {
        quad_at = zeros_on(at::kCPU, {side, side, side}, at::kLong);
        values = at::rand({bricks.slots() * brick_quads, 4}, at::kDouble);
        for (int slot = first_stored_slot; slot < bricks.slots(); ++slot) {
            for (int point = 0; point < brick_points; ++point) {
                const Vec3i p = data_of<Vec3i>(bricks.positions())[slot] * brick_side + point_in_brick(point);
                data_of<std::int64_t>(quad_at)[(p.z * side + p.y) * side + p.x] = slot * brick_quads + point;
                double& distance = data_of<Quad<double>>(values)[slot * brick_quads + point].w;
                distance = clamp(length(p.as<double>() - centre) - radius + (distance - 0.5) * roughness,
                                 -distance_limit, distance_limit);
            }
        }
    }

    [[nodiscard]] LatticeOf<double> lattice() const {
        const Lattice layout = bricks.on_device();
        return {layout.bricks, layout.table, layout.neighbours, data_of<Quad<double>>(values)};
    }
};

struct TensorSink {
    at::Tensor lattice;
    at::Tensor shared;

    void add_to_lattice(int index, const Quad<double>& value, bool live) const {
        scatter_add(data_of<Quad<double>>(lattice), index, value, live);
    }
    void add_to_shared_quad(int index, const Quad<double>& value, bool live) const {
        scatter_add(data_of<Quad<double>>(shared), index, value, live);
    }
    void add_to_weight(int index, double value) const { add_to_shared(index, value); }
    void add_to_shared(int index, double value) const { data_of<double>(shared)[index] += value; }
};

inline double relative_difference(const at::Tensor& ours, const at::Tensor& expected) {
    return ((ours - expected).abs().max() / expected.abs().max()).item<double>();
}

}  // namespace gradina::kernels

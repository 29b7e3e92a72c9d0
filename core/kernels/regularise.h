// What the lattice is asked to be where the photos leave it free: a true distance, smooth, and even in colour.
#pragma once

#include "core/kernels/lattice.h"

namespace gradina::kernels {

struct PriorSettings {
    float eikonal;  // the weights of the three terms
    float curvature;
    float albedo;
    float crease = 0.3F;  // curvature above this, per voxel, is an edge and costs no more than linearly
};

constexpr float smoothed_band = 2;     // in voxels each side of the surface
constexpr float albedo_noise = 1e-4F;  // squared steps of albedo below this are smoothed, and larger ones kept

template <class S>
struct RegulariseOf {
    LatticeOf<S> lattice;
    const Vec3i* positions;  // of each slot in the table
    PriorSettings settings;

    template <class F, class Sink>
    GRADINA_INLINE void run(int slot, int first_point, Sink& sink) const {
        const Int<F> point = count_from<F>(first_point);
        const Int<F> index = point + slot * brick_quads;
        const Quad<F> here = gather(lattice.values, index);
        Int<F> beside[6];
        Quad<F> values[6];
        Mask<F> interior = true;
        GRADINA_UNROLL
        for (int k = 0; k < 6; ++k) {
            beside[k] = neighbour<F>(slot, point, k >> 1, k & 1);
            values[k] = gather(lattice.values, beside[k]);
            interior = both(interior, !(beside[k] == index));
        }
        Quad<F> by_here{0.0F, 0.0F, 0.0F, eikonal_pull(here, values)};
        const Mask<F> near = both(interior, abs(here.w) < smoothed_band);
        if (any(near)) {
            const F nearness = select(near, 1.0F - square(here.w * (1 / smoothed_band)), 0.0F);
            const F bend =
                values[0].w + values[1].w + values[2].w + values[3].w + values[4].w + values[5].w - here.w * 6.0F;
            const F by_bend = bend / sqrt(square(bend * (1 / settings.crease)) + 1.0F) * nearness * settings.curvature;
            GRADINA_UNROLL
            for (int k = 0; k < 6; ++k) {
                const Vec3<F> step = values[k].xyz() - here.xyz();
                const Vec3<F> by_step = step * (nearness * settings.albedo / sqrt(dot(step, step) + albedo_noise));
                const Quad<F> by{by_step.x, by_step.y, by_step.z, by_bend};
                sink.add_to_lattice(beside[k], by, near);
                by_here = by_here - by;
            }
        }
        sink.add_to_lattice(index, by_here, Mask<F>(true));
    }

    // The index of the next point up or down an axis; the point's own at the lattice's border.
    template <class F>
    [[nodiscard]] GRADINA_INLINE Int<F> neighbour(int slot, Int<F> point, int axis, int up) const {
        const int stride = (up != 0 ? 1 : -1) * (1 << (3 * axis));
        Vec3i next = positions[slot];
        next[axis] += up != 0 ? 1 : -1;
        int across = slot * brick_quads;
        if (next[axis] >= 0 && next[axis] < lattice.bricks[axis]) {
            const int entry = lattice.table[(next.z * lattice.bricks.y + next.y) * lattice.bricks.x + next.x];
            across = max(entry, outside_slot) * brick_quads - (brick_side - 1) * stride;
        }
        return point + select(point_in_brick(point)[axis] == up * (brick_side - 1), Int<F>(across),
                              slot * brick_quads + stride);
    }

    // Redistancing with Godunov's upwind slope (Sussman et al. 1994). Unlike the gradient of an eikonal loss it flows
    // only away from the surface, so it neither moves the surface nor fights the ridge inside a thin part.
    template <class F>
    [[nodiscard]] GRADINA_INLINE F eikonal_pull(const Quad<F>& here, const Quad<F> (&values)[6]) const {
        const F side = select(here.w < 0.0F, F(-1.0F), 1.0F);
        F slope2 = 0.0F;
        GRADINA_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            slope2 +=
                square(max(max((here.w - values[2 * axis].w) * side, (here.w - values[2 * axis + 1].w) * side), 0.0F));
        }
        return clamp(here.w, -1.0F, 1.0F) * (sqrt(slope2) - 1.0F) * settings.eikonal;
    }
};
using Regularise = RegulariseOf<float>;

}  // namespace gradina::kernels

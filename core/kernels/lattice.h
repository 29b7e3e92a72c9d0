// The sparse lattice that holds the surface, and trilinear reading of it with its derivatives.
// Positions and distances are in voxels. Each lattice point is a quad: albedo in xyz, signed distance in w.
#pragma once

#include "core/math/lanes.h"

namespace gradina::kernels {

using namespace lanes;

constexpr int brick_side = 8;
constexpr int brick_points = brick_side * brick_side * brick_side;  // x runs fastest
constexpr int probe_offset = brick_points;     // a quad of lighting features, placed at the brick's first point
constexpr int brick_quads = brick_points + 4;  // padded to whole cache lines

// Two constant bricks stand in for all that are not stored.
constexpr int outside_slot = 0;
constexpr int inside_slot = 1;
constexpr int first_stored_slot = 2;

// Distances are clamped to this, and bricks are stored this far round the surface.
constexpr float distance_limit = 4;

template <class S>
struct LatticeOf {
    Vec3i bricks;  // the table's size
    // Per place, x fastest: a slot, or in empty space minus the number of bricks to the nearest that is not empty.
    const int* table;
    // Two per slot: where the 2x2x2 bricks from that slot on start in `values`, x fastest.
    const Quad<int>* neighbours;
    const Quad<S>* values;  // `brick_quads` per slot

    [[nodiscard]] GRADINA_INLINE Vec3f extent() const {
        return (bricks * int{brick_side} - Vec3i{1, 1, 1}).template as<float>();
    }
};
using Lattice = LatticeOf<float>;

// A position, split into its lattice point and the rest, with the table's entry there.
template <class F>
struct Place {
    Vec3<Int<F>> point;
    Vec3<F> fraction;
    Int<F> entry;
};

// Eight quads to blend, x fastest.
template <class F>
struct Cell {
    Int<F> corner[8];
    Vec3<F> fraction;
};

template <class F>
struct Sample {
    Vec3<F> albedo;
    F distance;
    Vec3<F> slope;  // the distance's gradient
    F contrast;     // the squared gradient of the green albedo
};

template <class I>
GRADINA_INLINE Vec3<I> point_in_brick(I index) {
    return {index & 7, (index >> 3) & 7, index >> 6};
}

template <class F>
GRADINA_INLINE Vec3<F> brick_origin(const Vec3i& place) {
    return (place * int{brick_side}).as<float>().as<F>();
}

// Of the lanes' points from `first_point` on, from their brick's origin.
template <class F>
GRADINA_INLINE Vec3<F> offset_in_brick(int first_point) {
    const Vec3<Int<F>> point = point_in_brick(count_from<F>(first_point));
    return {to_real<F>(point.x), to_real<F>(point.y), to_real<F>(point.z)};
}

// Positions outside the lattice are moved onto its border.
template <class F>
GRADINA_INLINE Place<F> find_place(const LatticeOf<Real<F>>& lattice, const Vec3<F>& position) {
    Place<F> place;
    const Vec3f extent = lattice.extent();
    GRADINA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
        const F inside = clamp(position[axis], 0.0F, extent[axis] - 0x1p-8F);
        place.point[axis] = to_int(inside);
        place.fraction[axis] = inside - to_real<F>(place.point[axis]);
    }
    const Vec3<Int<F>>& p = place.point;
    place.entry = gather(lattice.table, ((p.z >> 3) * lattice.bricks.y + (p.y >> 3)) * lattice.bricks.x + (p.x >> 3));
    return place;
}

template <class F>
GRADINA_INLINE Cell<F> bricks_from(const LatticeOf<Real<F>>& lattice, const Place<F>& place) {
    const Int<F> slot = max(place.entry, outside_slot);
    const auto low = gather(lattice.neighbours, slot * 2);
    const auto high = gather(lattice.neighbours + 1, slot * 2);
    return {{low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w}, place.fraction};
}

template <class F>
GRADINA_INLINE Cell<F> voxel_cell(const LatticeOf<Real<F>>& lattice, const Place<F>& place) {
    Cell<F> cell = bricks_from(lattice, place);
    Int<F> offsets[3][2];
    GRADINA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
        const Int<F> local = place.point[axis] & 7;
        offsets[axis][0] = local * (1 << (3 * axis));
        offsets[axis][1] = ((local + 1) & 7) * (1 << (3 * axis));
        GRADINA_UNROLL
        for (int k = 0; k < 8; ++k) {
            if ((k >> axis & 1) != 0) cell.corner[k] = select(local == 7, cell.corner[k], cell.corner[k - (1 << axis)]);
        }
    }
    GRADINA_UNROLL
    for (int k = 0; k < 8; ++k) cell.corner[k] += offsets[0][k & 1] + offsets[1][k >> 1 & 1] + offsets[2][k >> 2];
    return cell;
}

template <class F>
GRADINA_INLINE Cell<F> probe_cell(const LatticeOf<Real<F>>& lattice, const Place<F>& place) {
    Cell<F> cell = bricks_from(lattice, place);
    GRADINA_UNROLL
    for (auto& corner : cell.corner) corner += probe_offset;
    GRADINA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
        cell.fraction[axis] = (to_real<F>(place.point[axis] & 7) + place.fraction[axis]) * (1.0F / brick_side);
    }
    return cell;
}

template <class T, class F>
GRADINA_INLINE T blend(const T (&c)[8], const Vec3<F>& f) {
    return mix(mix(mix(c[0], c[1], f.x), mix(c[2], c[3], f.x), f.y),
               mix(mix(c[4], c[5], f.x), mix(c[6], c[7], f.x), f.y), f.z);
}

// The derivative of `blend` by the fraction.
template <class F>
GRADINA_INLINE Vec3<F> blend_slope(const F (&c)[8], const Vec3<F>& f) {
    const F x[4] = {mix(c[0], c[1], f.x), mix(c[2], c[3], f.x), mix(c[4], c[5], f.x), mix(c[6], c[7], f.x)};
    return {mix(mix(c[1] - c[0], c[3] - c[2], f.y), mix(c[5] - c[4], c[7] - c[6], f.y), f.z),
            mix(x[1] - x[0], x[3] - x[2], f.z), mix(x[2], x[3], f.y) - mix(x[0], x[1], f.y)};
}

template <class F>
GRADINA_INLINE Sample<F> read(const LatticeOf<Real<F>>& lattice, const Cell<F>& cell) {
    Vec3<F> albedos[8];
    F distances[8];
    F greens[8];
    GRADINA_UNROLL
    for (int k = 0; k < 8; ++k) {
        const Quad<F> value = gather(lattice.values, cell.corner[k]);
        albedos[k] = value.xyz();
        distances[k] = value.w;
        greens[k] = value.y;
    }
    const Vec3<F> texture = blend_slope(greens, cell.fraction);
    return {blend(albedos, cell.fraction), blend(distances, cell.fraction), blend_slope(distances, cell.fraction),
            dot(texture, texture)};
}

// Hands a gradient by the result of `read` on to the cell's corners.
template <class F, class Sink>
GRADINA_INLINE void read_backward(const Cell<F>& cell, const Sample<F>& by, Mask<F> live, Sink& sink) {
    const Vec3<F>& f = cell.fraction;
    GRADINA_UNROLL
    for (int k = 0; k < 8; ++k) {
        Vec3<F> w;
        Vec3<F> by_w;
        GRADINA_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            const bool far = (k >> axis & 1) != 0;
            w[axis] = far ? f[axis] : 1.0F - f[axis];
            by_w[axis] = far ? by.slope[axis] : -by.slope[axis];
        }
        const F xy = w.x * w.y;
        const Vec3<F> albedo = by.albedo * (xy * w.z);
        const F distance = (by.distance * xy + by_w.x * w.y + by_w.y * w.x) * w.z + by_w.z * xy;
        sink.add_to_lattice(cell.corner[k], Quad<F>{albedo.x, albedo.y, albedo.z, distance}, live);
    }
}

// The gradient by position, given that by albedo and distance.
template <class F>
GRADINA_INLINE Vec3<F> read_backward_to_position(const LatticeOf<Real<F>>& lattice, const Cell<F>& cell,
                                                 const Sample<F>& by) {
    const Quad<F> by_value{by.albedo.x, by.albedo.y, by.albedo.z, by.distance};
    F products[8];
    GRADINA_UNROLL
    for (int k = 0; k < 8; ++k) products[k] = dot(by_value, gather(lattice.values, cell.corner[k]));
    return blend_slope(products, cell.fraction);
}

}  // namespace gradina::kernels

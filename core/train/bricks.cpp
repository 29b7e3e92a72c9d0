#include "core/train/bricks.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/index_select.h>
#include <ATen/ops/stack.h>

namespace gradina {
namespace {

using namespace kernels;

constexpr int longest_leap = 6;  // in bricks

at::Tensor row_of(const Vec3f& v, c10::Device device) { return upload<Vec3f>({v}, device); }

// Rows of xyz, as indices into a [z, y, x] table.
at::Tensor flat_index(const at::Tensor& places, const Vec3i& size) {
    return ((places.select(-1, 2) * size.y + places.select(-1, 1)) * size.x + places.select(-1, 0)).to(at::kLong);
}

// The place that holds each row of lattice coordinates, or the nearest.
at::Tensor places_of(const at::Tensor& points, const LatticeFrame& frame) {
    return (points.clamp_min(0).minimum(row_of(frame.extent(), points.device())) / brick_side).to(at::kInt);
}

at::Tensor moved_between(const at::Tensor& points, const LatticeFrame& from, const LatticeFrame& to) {
    const Vec3d offset = (from.origin() - to.origin()) / static_cast<double>(to.voxel);
    return points * (from.voxel / to.voxel) + row_of(offset.as<float>(), points.device());
}

// The xyz of each number below 8 ^ (bits / 3), x fastest.
at::Tensor unpacked(const at::Tensor& index, int bits) {
    const int mask = (1 << bits) - 1;
    return at::stack({index.bitwise_and(mask), index.__rshift__(bits).bitwise_and(mask), index.__rshift__(2 * bits)},
                     -1);
}

at::Tensor in_morton_order(const at::Tensor& places) {
    at::Tensor code = at::zeros({places.size(0)}, places.options());
    for (int bit = 9; bit >= 0; --bit) {
        code = code * 8 + flat_index(places.__rshift__(bit).bitwise_and(1), {2, 2, 2});
    }
    return places.index_select(0, code.argsort());
}

at::Tensor dilated(at::Tensor mask) {
    for (int axis = 0; axis < 3; ++axis) {
        const at::Tensor before = mask;
        const std::int64_t rest = mask.size(axis) - 1;
        mask = mask.clone();
        mask.narrow(axis, 1, rest).logical_or_(before.narrow(axis, 0, rest));
        mask.narrow(axis, 0, rest).logical_or_(before.narrow(axis, 1, rest));
    }
    return mask;
}

// Minus the Chebyshev distance to the nearest occupied place.
at::Tensor leaps(at::Tensor occupied) {
    at::Tensor result = zeros_on(occupied.device(), occupied.sizes(), at::kInt);
    for (int round = 0; round < longest_leap; ++round, occupied = dilated(occupied)) result -= (~occupied).to(at::kInt);
    return result;
}

}  // namespace

Bricks::Bricks(const LatticeFrame& frame, const at::Tensor& stored, const at::Tensor& solid) : frame_(frame) {
    const c10::Device device = stored.device();
    const at::Tensor places = in_morton_order(stored.nonzero().flip(1)).to(at::kInt);
    const std::int64_t slots = first_stored_slot + places.size(0);
    const at::Tensor numbers = at::arange(slots, places.options());
    table_ = leaps(stored | solid).masked_fill(solid, inside_slot);
    table_.view(-1).index_copy_(0, flat_index(places, frame.bricks), numbers.slice(0, first_stored_slot));
    positions_ = at::cat({zeros_on(device, {first_stored_slot, 3}, at::kInt), places});

    const at::Tensor round_about = positions_.unsqueeze(1) + unpacked(at::arange(8, places.options()), 1);
    neighbours_ = slots_at(places_of(round_about * brick_side, frame)).to(at::kInt);
    neighbours_.slice(0, 0, first_stored_slot).copy_(numbers.slice(0, 0, first_stored_slot).unsqueeze(1));
    neighbours_ *= brick_quads;

    values_ = at::empty({slots, brick_quads, 4}, at::TensorOptions(device));
    values_.slice(1, probe_offset).zero_();
    const at::Tensor constants = values_.slice(0, 0, first_stored_slot).slice(1, 0, brick_points).fill_(0.4);
    constants[outside_slot].select(1, 3).fill_(distance_limit);
    constants[inside_slot].select(1, 3).fill_(-distance_limit);
}

Bricks Bricks::everywhere(const LatticeFrame& frame, c10::Device device) {
    const at::Tensor nowhere = zeros_on(device, {frame.bricks.z, frame.bricks.y, frame.bricks.x}, at::kBool);
    return {frame, ~nowhere, nowhere};
}

at::Tensor Bricks::follow_surface() {
    Bricks next = band_on(frame_);
    at::Tensor copied = slots_at(next.positions_);
    copied[outside_slot] = outside_slot;
    copied[inside_slot] = inside_slot;
    at::index_select_out(next.values_, values_, 0, copied);
    *this = next;
    return copied;
}

Bricks Bricks::resampled(const LatticeFrame& frame, Backend& backend) const {
    Bricks next = band_on(frame);
    const at::Tensor values = next.values_.slice(0, first_stored_slot);
    const at::Tensor origins = moved_between(next.positions_.slice(0, first_stored_slot) * brick_side, frame, frame_);
    backend.run(
        Resample{on_device(), data_of<Vec3f>(origins), frame.voxel / frame_.voxel, quads_of(values), brick_quads},
        static_cast<int>(values.size(0)), brick_points);
    const at::Tensor nearest_probes = slots_at(places_of(origins + brick_side / 2, frame_));
    values.select(1, probe_offset).copy_(values_.select(1, probe_offset).index_select(0, nearest_probes));
    return next;
}

Lattice Bricks::on_device() const {
    return {frame_.bricks, data_of<int>(table_), data_of<Quad<int>>(neighbours_), quads_of(values_)};
}

at::Tensor Bricks::distances() const {
    return values_.slice(0, first_stored_slot).slice(1, 0, brick_points).select(2, 3);
}

double Bricks::area() const { return (distances().abs() < 1).count_nonzero().item<double>() / 2; }

// The places on `frame` that come within the distance limit of a point just inside the surface.
at::Tensor Bricks::places_near_surface(const LatticeFrame& frame) const {
    const at::Tensor d = distances().contiguous();
    const at::Tensor found = ((d < 0.3) & (d > -1.0)).nonzero();
    const at::Tensor bricks = positions_.slice(0, first_stored_slot).index_select(0, found.select(1, 0));
    const at::Tensor points = moved_between(bricks * brick_side + unpacked(found.select(1, 1), 3), frame_, frame);
    const at::Tensor ends[2] = {places_of(points - (distance_limit - 1), frame),
                                places_of(points + distance_limit, frame)};
    at::Tensor near = zeros_on(d.device(), {frame.bricks.z, frame.bricks.y, frame.bricks.x}, at::kBool);
    for (int k = 0; k < 8; ++k) {
        const at::Tensor corner =
            at::stack({ends[k & 1].select(1, 0), ends[k >> 1 & 1].select(1, 1), ends[k >> 2].select(1, 2)}, 1);
        near.view(-1).index_fill_(0, flat_index(corner, frame.bricks), true);
    }
    return near;
}

at::Tensor Bricks::slots_at(const at::Tensor& places) const {
    return table_.take(flat_index(places, frame_.bricks)).clamp_min(outside_slot).to(at::kLong);
}

at::Tensor Bricks::inside_at(const at::Tensor& points) const {
    const at::Tensor places = places_of(points, frame_);
    const at::Tensor within = (points - places * brick_side).clamp(0, brick_side - 1).to(at::kInt);
    return values_.take(
               (slots_at(places) * brick_quads + flat_index(within, {brick_side, brick_side, brick_side})) * 4 + 3) < 0;
}

Bricks Bricks::band_on(const LatticeFrame& frame) const {
    const at::Tensor near = places_near_surface(frame);
    const at::Tensor middles = (near | ~near).nonzero().flip(1) * brick_side + brick_side / 2;
    return {frame, near, inside_at(moved_between(middles, frame, frame_)).view(near.sizes()) & ~near};
}

}  // namespace gradina

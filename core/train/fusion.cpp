#include "core/train/fusion.h"

#include <ATen/core/List.h>

#include "core/train/walls.h"

namespace gradina {
namespace {

using namespace kernels;

constexpr int blur_rounds = 3;  // each reaches one point further

// A bell curve about 1.4 points wide.
at::Tensor blurred(at::Tensor grid) {
    for (int pass = 0; pass < 3 * blur_rounds; ++pass) {
        const int axis = pass % 3;
        const std::int64_t rest = grid.size(axis) - 1;
        const at::Tensor before = std::exchange(grid, grid.clone());
        grid.narrow(axis, 1, rest).add_(before.narrow(axis, 0, rest));
        grid.narrow(axis, 0, rest).add_(before.narrow(axis, 1, rest));
    }
    return grid.div_(std::pow(27, blur_rounds));
}

// The weight of a vote for being solid. Being hidden is weak evidence: enough to outvote a stray match. It is stronger
// where many views find no match, as on a glaze, whose few matches lie too deep; a hollow is open to few views.
// What a place hides is mostly air, and in a room even thin solid there grows into fillets along the walls.
at::Tensor solid_weight(const at::Tensor& hidden, const at::Tensor& unmatched, SceneKind kind) {
    if (is_a_place(kind)) return (hidden * 0.01).clamp_max_(kind == SceneKind::indoor ? 0 : 0.03);
    return (hidden * 0.01).clamp_max_(0.2).mul_((unmatched * 0.13).square_().add_(1));
}

// A point with few votes borrows from those round it, so that scattered matches clear a whole hollow. With no evidence
// at all, space is empty.
at::Tensor distances_from(const at::Tensor& votes, SceneKind kind) {
    constexpr float truncation = FuseDepths::truncation;
    constexpr float unknown = 0.015F;
    constexpr float borrowing = 1.5F;
    const at::Tensor sum = votes.select(3, 0);
    const at::Tensor total = votes.select(3, 1);
    const at::Tensor solid = solid_weight(votes.select(3, 2), votes.select(3, 3), kind);
    const at::Tensor lending = (total + 0.1).reciprocal_().mul_(borrowing);
    const at::Tensor distance = blurred(sum * lending).add_(sum).add_(unknown - solid, truncation);
    distance.div_(blurred(total * lending).add_(total).add_(solid).add_(unknown));
    return distance.mul_((distance / truncation).square_().mul_(distance_limit / truncation - 1).add_(1));
}

// As [z, y, x]. Each rank makes a slab.
at::Tensor fused_distances(const PhotoSet& photos, const DepthMaps& maps, const Vec3i& size, SceneKind kind,
                           Backend& backend, const Exchange& exchange) {
    const auto [first, end] = exchange.own_parts(size.z);
    const int lowest = std::max(first - blur_rounds, 0);
    const int slices = std::min(end + blur_rounds, size.z) - lowest;
    const int row_length = whole_warps(size.x);
    const at::Tensor votes = zeros_on(backend.device(), {slices, size.y, row_length, 4});
    backend.run(FuseDepths{photos.on_device(), photos.count(), maps, row_length, size.y, lowest, quads_of(votes)},
                slices * size.y, row_length);
    const auto whole = [&](const at::Tensor& slab) {
        at::Tensor grid = zeros_on(backend.device(), {size.z, size.y, size.x});
        grid.slice(0, first, end).copy_(slab.slice(0, first - lowest, end - lowest));
        exchange.share_parts(grid);
        return grid;
    };
    const at::Tensor inside = votes.slice(2, 0, size.x);
    at::Tensor distances = whole(distances_from(inside, kind));
    if (kind != SceneKind::indoor) return distances;
    return with_walls_continued(distances, whole(inside.select(3, 1)), photos.views());
}

}  // namespace

Bricks fuse_depths(const PhotoSet& photos, const DepthMaps& maps, const LatticeFrame& frame, SceneKind kind,
                   Backend& backend, const Exchange& exchange) {
    const at::Tensor grid =
        fused_distances(photos, maps, frame.bricks * int{brick_side}, kind, backend, exchange)
            .reshape({frame.bricks.z, brick_side, frame.bricks.y, brick_side, frame.bricks.x, brick_side})
            .permute({0, 2, 4, 1, 3, 5});

    Bricks bricks = Bricks::everywhere(frame, backend.device());
    const at::Tensor places = bricks.positions().slice(0, first_stored_slot).to(at::kLong);
    bricks.values().slice(0, first_stored_slot).copy_(bricks.values()[outside_slot]);
    bricks.distances().copy_(
        grid.index(c10::List<std::optional<at::Tensor>>{places.select(1, 2), places.select(1, 1), places.select(1, 0)})
            .flatten(1));
    bricks.follow_surface();
    return bricks;
}

}  // namespace gradina

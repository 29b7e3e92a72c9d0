#include "core/train/sweep.h"

#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/repeat_interleave.h>
#include <ATen/ops/stack.h>

namespace gradina {

using namespace kernels;

namespace {

constexpr double ground_weight = 0.3;
constexpr double evening = 0.6;  // 0 draws every pixel equally often, and 1 every brick

// How far all of each tile's rays are sure to be clear: the least of its own and its neighbours' middle rays, less
// room for the surface to move.
at::Tensor clear_distances(const at::Tensor& findings, const PhotoSet& photos) {
    constexpr float room = 3;
    at::Tensor distances = -findings.select(2, 2);
    for (int view = 0; view < photos.count(); ++view) {
        const Blocks blocks(photos.views()[view], tile_side);
        const at::Tensor map = distances[view].narrow(0, 0, blocks.count()).view({1, blocks.rows, blocks.columns});
        map.copy_(at::max_pool2d(map, 3, 1, 1));
    }
    return -distances - room;
}

}  // namespace

at::Tensor survey(const Bricks& bricks, const PhotoSet& photos, Backend& backend, const Exchange& exchange) {
    const int items = photos.most_blocks(tile_side);
    at::Tensor findings = zeros_on(backend.device(), {photos.count(), items, 4});
    const auto [first, end] = exchange.own_parts(photos.count());
    backend.run(Survey{bricks.on_device(), photos.on_device(), quads_of(findings), items, first}, end - first, items);
    exchange.share_parts(findings);
    return findings;
}

SweepPlan::SweepPlan(const at::Tensor& findings, const PhotoSet& photos, const Bricks& bricks,
                     std::optional<float> ground)
    : depths_(findings.select(2, 3).contiguous()), end_slot_(bricks.slots()) {
    const at::Tensor all = findings.view({-1, 4});
    at::Tensor chosen = (all.select(1, 0) >= first_stored_slot).nonzero().flatten();
    if (chosen.numel() == 0) return;
    chosen = chosen.index_select(0, all.select(1, 0).index_select(0, chosen).to(at::kInt).argsort(true, 0, false));
    const at::Tensor found = all.index_select(0, chosen);
    const at::Tensor slots = found.select(1, 0).to(at::kLong);

    at::Tensor weights = at::zeros({slots.size(0)}, found.options().dtype(at::kDouble)) + 1;
    if (ground) weights.masked_fill_(found.select(1, 1) < *ground + distance_limit + 1, ground_weight);
    const at::Tensor tiles_per_slot = slots.bincount({}, bricks.slots()).clamp_min(1);
    const at::Tensor area_per_slot = (bricks.distances().abs() < 1).sum(1).to(at::kDouble) / 2;
    const at::Tensor worth_per_slot = slots.bincount(weights, bricks.slots()) / tiles_per_slot;
    area_ = (area_per_slot * worth_per_slot.slice(0, first_stored_slot)).sum().item<double>();
    weights *= tiles_per_slot.index_select(0, slots).pow(-evening);

    // Each tile is listed about as often as its weight asks.
    const at::Tensor running = weights.cumsum(0);
    const at::Tensor ends = (running * (3 * slots.size(0) / running[-1]) + 0.5).to(at::kLong);
    const at::Tensor listed = at::repeat_interleave(ends.diff(1, 0, zeros_on(ends.device(), {1}, at::kLong)));
    const at::Tensor starts = clear_distances(findings, photos).take(chosen).to(at::kLong);
    tiles_ = at::stack({chosen.div(findings.size(1), "floor"), chosen.remainder(findings.size(1)), starts}, 1)
                 .to(at::kInt)
                 .index_select(0, listed);
    slots_ = download<int>(slots.index_select(0, listed).to(at::kInt));
}

std::vector<Section> SweepPlan::stretch(double from, double to) const {
    std::vector<Section> result(cuts_.size() - 1);
    for (int k = 0; k < std::ssize(result); ++k) {
        const int first_tile = std::min(tile_at(k, from), static_cast<int>(slots_.size()) - 1);
        result[k] = {slot_at(k, 0),  slot_at(k, 1), slot_at(k, from),
                     slot_at(k, to), first_tile,    std::max(tile_at(k, to), first_tile + 1)};
    }
    return result;
}

int SweepPlan::tile_at(int section, double fraction) const {
    return static_cast<int>(std::lerp(cuts_[section], cuts_[section + 1], fraction) *
                            static_cast<double>(slots_.size()));
}

int SweepPlan::slot_at(int section, double fraction) const {
    if (section == 0 && fraction <= 0) return first_stored_slot;
    const int tile = tile_at(section, fraction);
    return tile < std::ssize(slots_) ? slots_[tile] : end_slot_;
}

}  // namespace gradina

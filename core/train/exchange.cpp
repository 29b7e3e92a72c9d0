#include "core/train/exchange.h"

#include <algorithm>
#include <numeric>

#include "core/base/error.h"
#include "core/base/stopwatch.h"

namespace gradina {

Exchange::Exchange(const Rank& rank, Division division)
    : backend_(*rank.backend), ranks_(*rank.collective), division_(std::move(division)) {}

int Exchange::rays(const StepOrder& order) const {
    const std::vector<int> draws = division_.draws(order.rays_per_batch);
    return std::reduce(draws.begin(), draws.end()) * lanes::bundle * order.accumulation;
}

int Exchange::own_rays(const StepOrder& order) const {
    const std::vector<int> draws = division_.draws(order.rays_per_batch);
    const auto first = draws.begin() + division_.sections * ranks_.rank();
    return std::reduce(first, first + division_.sections) * lanes::bundle * order.accumulation;
}

std::vector<kernels::Section> Exchange::own(std::span<const kernels::Section> all, const StepOrder& order) const {
    const std::vector<int> draws = division_.draws(order.rays_per_batch);
    const int first = division_.sections * ranks_.rank();
    std::vector<kernels::Section> sections(all.begin() + first, all.begin() + first + division_.sections);
    for (int k = 0; k < division_.sections; ++k) sections[k].draws = draws[first + k];
    return sections;
}

void Exchange::begin_step(std::span<const kernels::Section> all, const StepOrder& order, const at::Tensor& values,
                          const Optimiser& bricks, const Optimiser& shared) {
    if (ranks_.size() == 1) return;
    const Stopwatch watch;
    if (!late_gradient_.defined()) late_gradient_ = zeros_on(backend_.device(), shared.gradient.sizes());
    Transfer transfer{floats_of(late_gradient_)};
    border_.pack(all, values, bricks.gradient, transfer);
    sweep_budget_ += std::min(order.border_bytes_per_ray * own_rays(order), most_border_bytes_per_step);
    ++sweep_steps_;
    packing_seconds_ += watch.seconds();
    ranks_.begin(std::move(transfer));
}

void Exchange::finish_step(const at::Tensor& values, const Optimiser& bricks, const Optimiser& shared) {
    double waited = 0;
    const double idle = backend_.stand_by([&] {
        const Stopwatch waiting;
        ranks_.finish();
        waited = waiting.seconds();
    });
    if (ranks_.size() == 1) return;
    hidden_seconds_ += waited - idle;
    const Stopwatch watch;
    border_.unpack(values, bricks.gradient);
    const at::Tensor sum = std::exchange(late_gradient_, shared.gradient.clone());
    shared.gradient.copy_(sum);
    packing_seconds_ += watch.seconds();
}

void Exchange::end_sweep(const Optimiser& bricks) {
    if (ranks_.size() == 1) return;
    const bool other_batch = 2 * sweep_steps_ > 3 * steps_before_ || 3 * sweep_steps_ < 2 * steps_before_;
    border_.end_sweep(bricks.gradient, std::exchange(sweep_budget_, 0), other_batch, ranks_);
    steps_before_ = std::exchange(sweep_steps_, 0);
}

bool Exchange::take_shares(const StepOrder& order) {
    return order.shares.size() == division_.shares.size() &&
           std::exchange(division_.shares, order.shares) != order.shares;
}

void Exchange::take_ownership(std::span<const kernels::Section> all, const at::Tensor& values,
                              const Optimiser& bricks) {
    settled_ = false;
    bounds_ = {all.front().first_owned};
    std::vector<int> owners(bounds_.front(), -1);
    for (int rank = 0; rank < ranks_.size(); ++rank) {
        bounds_.push_back(all[(rank + 1) * division_.sections - 1].end_owned);
        owners.resize(bounds_.back(), rank);
    }
    if (ranks_.size() > 1) {
        check_agreement();
        if (!owners_.empty()) {
            for (const at::Tensor& state : {values, bricks.mean, bricks.variance}) move_rows(owners, state);
        }
        border_ = Border(bounds_, ranks_.rank(), backend_.device());
    }
    owners_ = std::move(owners);
    ++layouts_;
    settled_ = true;
}

// Each rank builds its bricks and its plan for itself, and unlike GPUs might round a decision differently.
void Exchange::check_agreement() const {
    const at::Tensor first = upload(bounds_, backend_.device(), at::kInt);
    ranks_.broadcast(floats_of(first), 0);
    if (download<int>(first) != bounds_) throw DeviceFault("it does not find the same surface as the first device");
}

void Exchange::move_rows(std::span<const int> owners, const at::Tensor& per_slot) const {
    SlotsByPeer leaving(ranks_.size());
    SlotsByPeer arriving(ranks_.size());
    for (int slot = 0; slot < std::ssize(owners); ++slot) {
        if (owners_[slot] < 0 || owners_[slot] == owners[slot]) continue;
        if (owners_[slot] == ranks_.rank()) leaving[owners[slot]].push_back(slot);
        if (owners[slot] == ranks_.rank()) arriving[owners_[slot]].push_back(slot);
    }
    Transfer transfer;
    const Consignment out = Consignment::sent(per_slot, leaving, at::kFloat, transfer);
    const Consignment in = Consignment::awaited(per_slot, arriving, at::kFloat, transfer);
    ranks_.run(std::move(transfer));
    per_slot.index_copy_(0, in.slots, in.rows);
}

void Exchange::share(const at::Tensor& values) {
    if (ranks_.size() > 1) {
        own_rows(values).copy_(own_rows(values).to(at::kHalf));  // as the others will have them
        send_values(values, ranks_.size());
    }
    settled_ = false;
}

void Exchange::collect(const at::Tensor& values) const { send_values(values, 1); }

// To the ranks below `readers`. Each round pairs the ranks off differently, so that little is held in between.
void Exchange::send_values(const at::Tensor& values, int readers) const {
    const int size = ranks_.size();
    if (size == 1) return;
    const at::Tensor ours = own_rows(values).to(at::kHalf);
    for (int round = 1; round < size; ++round) {
        const int to = (ranks_.rank() + round) % size;
        const int from = (ranks_.rank() + size - round) % size;
        const at::Tensor rows = ranks_.rank() < readers ? rows_of(from, values) : values.slice(0, 0, 0);
        const at::Tensor theirs = zeros_on(values.device(), rows.sizes(), at::kHalf);
        ranks_.run({{}, {{to, to < readers ? floats_of(ours) : std::span<float>()}}, {{from, floats_of(theirs)}}});
        rows.copy_(theirs);
    }
}

void Exchange::reorder(const at::Tensor& old_slots) {
    std::vector<int> owners = download<int>(old_slots.to(at::kInt));
    for (int& entry : owners) entry = owners_[entry];
    owners_ = std::move(owners);
}

void Exchange::share_parts(const at::Tensor& per_part) const {
    const auto floats_from = [&](int rank) {
        const auto [first, end] = parts_of(rank, static_cast<int>(per_part.size(0)));
        return floats_of(per_part.slice(0, first, end));
    };
    Transfer transfer;
    for (int peer = 0; peer < ranks_.size(); ++peer) {
        if (peer == ranks_.rank()) continue;
        transfer.out.push_back({peer, floats_from(ranks_.rank())});
        transfer.in.push_back({peer, floats_from(peer)});
    }
    ranks_.run(std::move(transfer));
}

RankClock Exchange::take_clock() {
    Traffic traffic = ranks_.take_traffic();
    traffic.blocked_seconds -= std::exchange(hidden_seconds_, 0);
    return {std::exchange(packing_seconds_, 0), traffic};
}

at::Tensor Exchange::rows_of(int rank, const at::Tensor& per_slot) const {
    return per_slot.slice(0, bounds_[rank], bounds_[rank + 1]);
}

std::pair<int, int> Exchange::parts_of(int rank, int count) const {
    const std::vector<double> cuts = division_.cuts();
    const auto part_at = [&](int k) { return static_cast<int>(std::lround(cuts[k * division_.sections] * count)); };
    return {part_at(rank), part_at(rank + 1)};
}

}  // namespace gradina

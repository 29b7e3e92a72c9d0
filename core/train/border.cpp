#include "core/train/border.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/linalg_vector_norm.h>

namespace gradina {
namespace {

constexpr int sweeps_between_renewals = 16;

at::Tensor joined(const SlotsByPeer& lists, c10::Device device) {
    std::vector<int> slots;
    for (const std::vector<int>& list : lists) slots.insert(slots.end(), list.begin(), list.end());
    return slots.empty() ? zeros_on(device, {0}, at::kLong) : upload(slots, device, at::kInt).flatten().to(at::kLong);
}

void add_parcels(const at::Tensor& rows, const SlotsByPeer& lists, std::vector<Parcel>& parcels) {
    if (rows.numel() == 0) return;
    const std::size_t row_floats = rows.nbytes() / rows.size(0) / sizeof(float);
    assert(row_floats * sizeof(float) * rows.size(0) == rows.nbytes());
    float* next = data_of<float>(rows);
    for (int peer = 0; peer < std::ssize(lists); ++peer) {
        parcels.push_back({peer, {next, lists[peer].size() * row_floats}});
        next += parcels.back().data.size();
    }
}

at::Tensor row_sizes(const at::Tensor& rows) { return at::linalg_vector_norm(rows.flatten(1), 2, 1); }

}  // namespace

Consignment Consignment::sent(const at::Tensor& per_slot, const SlotsByPeer& lists, at::ScalarType type,
                              Transfer& transfer) {
    Consignment result;
    result.slots = joined(lists, per_slot.device());
    result.rows = per_slot.index_select(0, result.slots).to(type);
    add_parcels(result.rows, lists, transfer.out);
    return result;
}

Consignment Consignment::awaited(const at::Tensor& per_slot, const SlotsByPeer& lists, at::ScalarType type,
                                 Transfer& transfer) {
    Consignment result;
    result.slots = joined(lists, per_slot.device());
    std::vector<std::int64_t> shape = per_slot.sizes().vec();
    shape[0] = result.slots.size(0);
    result.rows = at::empty(shape, per_slot.options().dtype(type));
    add_parcels(result.rows, lists, transfer.in);
    return result;
}

// Until the first sweep has shown which bricks matter, none is traded.
Border::Border(std::vector<int> bounds, int rank, c10::Device device)
    : bounds_(std::move(bounds)),
      rank_(rank),
      use_(zeros_on(device, {bounds_.back()})),
      subscriptions_(bounds_.back()),
      subscribers_(ranks(), std::vector<Subscription>(bounds_[rank + 1] - bounds_[rank])) {}

Border::Turns Border::turns(std::span<const kernels::Section> sections, short Subscription::* period) const {
    Turns result{SlotsByPeer(ranks()), SlotsByPeer(ranks())};
    for (std::size_t k = 0; k < sections.size(); ++k) {
        const auto owner = static_cast<int>(k * ranks() / sections.size());
        for (int slot = sections[k].first_due; slot < sections[k].end_due; ++slot) {
            if (is_turn(subscriptions_[slot].*period, sweeps_, slot)) result.theirs[owner].push_back(slot);
            for (int peer = 0; owner == rank_ && peer < ranks(); ++peer) {
                if (is_turn(subscribers_[peer][slot - bounds_[rank_]].*period, sweeps_, slot))
                    result.ours[peer].push_back(slot);
            }
        }
    }
    return result;
}

// Gradients span many orders of magnitude and values few, hence the two kinds of 16-bit float.
void Border::pack(std::span<const kernels::Section> sections, const at::Tensor& values, const at::Tensor& gradient,
                  Transfer& transfer) {
    const Turns due = turns(sections, &Subscription::gradient_period);
    gradient_out_ = Consignment::sent(gradient, due.theirs, at::kBFloat16, transfer);
    gradient_in_ = Consignment::awaited(gradient, due.ours, at::kBFloat16, transfer);
    gradient.index_fill_(0, gradient_out_.slots, 0);
    use_.index_add_(0, gradient_out_.slots, row_sizes(gradient_out_.rows).to(at::kFloat));

    const Turns changed = turns(updated_, &Subscription::value_period);
    values_out_ = Consignment::sent(values, changed.ours, at::kHalf, transfer);
    values_in_ = Consignment::awaited(values, changed.theirs, at::kHalf, transfer);
    updated_.assign(sections.begin(), sections.end());
}

void Border::unpack(const at::Tensor& values, const at::Tensor& gradient) {
    gradient.index_add_(0, gradient_in_.slots, gradient_in_.rows.to(at::kFloat));
    values.index_copy_(0, values_in_.slots, values_in_.rows.to(at::kFloat));
    gradient_out_ = gradient_in_ = values_out_ = values_in_ = {};
}

void Border::end_sweep(const at::Tensor& gradient, double bytes, bool budget_changed, Collective& ranks) {
    ++sweeps_;
    if (budget_changed || sweeps_ == 1 || sweeps_ == 4 || sweeps_ % sweeps_between_renewals == 0)
        renew(gradient, bytes, ranks);
}

// Gradient that is still waiting counts as use, so a brick that is passed over for long moves up.
void Border::renew(const at::Tensor& gradient, double bytes, Collective& collective) {
    for (const auto& [first, end] : {std::pair(0, bounds_[rank_]), std::pair(bounds_[rank_ + 1], bounds_.back())})
        use_.slice(0, first, end).add_(row_sizes(gradient.slice(0, first, end)));
    use_.nan_to_num_(0, 0, 0).slice(0, bounds_[rank_], bounds_[rank_ + 1]).fill_(-1);
    use_.slice(0, 0, bounds_.front()).fill_(-1);
    subscriptions_ = subscribe(download<float>(use_), bytes / (static_cast<double>(gradient[0].nbytes()) / 2));
    use_.zero_();

    const at::Tensor asked = upload(subscriptions_, use_.device());
    const at::Tensor heard = zeros_on(use_.device(), {ranks(), bounds_[rank_ + 1] - bounds_[rank_]});
    Transfer transfer;
    for (int peer = 0; peer < ranks(); ++peer) {
        if (peer == rank_) continue;
        transfer.out.push_back({peer, floats_of(asked.slice(0, bounds_[peer], bounds_[peer + 1]))});
        transfer.in.push_back({peer, floats_of(heard[peer])});
    }
    collective.run(std::move(transfer));
    for (int peer = 0; peer < ranks(); ++peer) subscribers_[peer] = download<Subscription>(heard[peer]);
}

}  // namespace gradina

// The bricks that travel between ranks in a step, as rows of 16-bit floats: gradients to their owners just before the
// owners use them, and values back just after. Both ends work out the same lists, so no index is sent.
#pragma once

#include "core/kernels/train_rays.h"
#include "core/train/collective.h"
#include "core/train/subscription.h"
#include "core/train/tensors.h"

namespace gradina {

// Slots, grouped by the rank at the other end.
using SlotsByPeer = std::vector<std::vector<int>>;

// Rows of a tensor with one row per slot, on their way to or from other ranks.
struct Consignment {
    at::Tensor slots;
    at::Tensor rows;

    Consignment() = default;
    // Both add their parcels to the transfer.
    static Consignment sent(const at::Tensor& per_slot, const SlotsByPeer& lists, at::ScalarType type,
                            Transfer& transfer);
    static Consignment awaited(const at::Tensor& per_slot, const SlotsByPeer& lists, at::ScalarType type,
                               Transfer& transfer);
};

class Border {
public:
    Border() = default;
    // `bounds` are the first slot of each rank, and the end of the last.
    Border(std::vector<int> bounds, int rank, c10::Device device);

    // `sections` are all ranks' for this step. Gradient that is sent is cleared.
    void pack(std::span<const kernels::Section> sections, const at::Tensor& values, const at::Tensor& gradient,
              Transfer& transfer);
    void unpack(const at::Tensor& values, const at::Tensor& gradient);

    // Now and then the ranks renew their subscriptions, so that each sends about `bytes` in a sweep at most.
    void end_sweep(const at::Tensor& gradient, double bytes, bool budget_changed, Collective& ranks);

private:
    // What this rank asks of the others, and what they ask of it.
    struct Turns {
        SlotsByPeer theirs;
        SlotsByPeer ours;
    };

    [[nodiscard]] Turns turns(std::span<const kernels::Section> sections, short Subscription::* period) const;
    [[nodiscard]] int ranks() const { return static_cast<int>(bounds_.size()) - 1; }
    void renew(const at::Tensor& gradient, double bytes, Collective& collective);

    std::vector<int> bounds_;
    int rank_ = 0;
    int sweeps_ = 0;
    at::Tensor use_;                                      // per slot, since the subscriptions were renewed
    std::vector<Subscription> subscriptions_;             // this rank's, per slot
    std::vector<std::vector<Subscription>> subscribers_;  // each other rank's, per slot of this one
    std::vector<kernels::Section> updated_;               // the step before
    Consignment gradient_out_, gradient_in_, values_out_, values_in_;
};

}  // namespace gradina

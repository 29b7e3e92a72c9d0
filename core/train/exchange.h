// All that one trainer has to do with the other ranks: its part of a step, what it trades during one, and what changes
// hands between sweeps. A brick is a row of floats to it. With one rank, nothing here changes any value.
#pragma once

#include <utility>

#include "core/train/border.h"
#include "core/train/cost_model.h"
#include "core/train/division.h"
#include "core/train/optimiser.h"
#include "core/train/rank.h"

namespace gradina {

// What every rank is told for one step.
struct StepOrder {
    double progress = 0;
    int rays_per_batch = 0;  // over all ranks
    int accumulation = 1;    // batches to a step
    double border_bytes_per_ray = most_border_bytes_per_ray;
    std::vector<double> shares;  // any other number of them than there are ranks leaves the shares as they are
    double run_rays = 0;         // that the whole run is planned to take
};

// One rank's costs of exchanging, since it was last asked.
struct RankClock {
    double packing = 0;  // seconds spent putting bricks into parcels and taking them out
    Traffic traffic;
};

// The rank must outlive it.
class Exchange {
public:
    Exchange(const Rank& rank, Division division);

    [[nodiscard]] const Division& division() const { return division_; }

    // The rays of a whole step: over all ranks, and in this one.
    [[nodiscard]] int rays(const StepOrder& order) const;
    [[nodiscard]] int own_rays(const StepOrder& order) const;
    [[nodiscard]] double own_share() const { return division_.shares[ranks_.rank()]; }

    // This rank's among all ranks' sections, with its draws for one batch.
    [[nodiscard]] std::vector<kernels::Section> own(std::span<const kernels::Section> all,
                                                    const StepOrder& order) const;

    // The rays run between these two, and the transfer beside them. With several ranks, `finish_step` takes this
    // step's shared gradient and leaves the sum of the step before in its place.
    void begin_step(std::span<const kernels::Section> all, const StepOrder& order, const at::Tensor& values,
                    const Optimiser& bricks, const Optimiser& shared);
    void finish_step(const at::Tensor& values, const Optimiser& bricks, const Optimiser& shared);
    void end_sweep(const Optimiser& bricks);

    // Takes the order's shares, and says whether they are new. If so, cut the plan again and call `take_ownership`.
    bool take_shares(const StepOrder& order);

    // `all` are the sections of a new plan. Bricks that change owner take their optimiser state with them.
    void take_ownership(std::span<const kernels::Section> all, const at::Tensor& values, const Optimiser& bricks);

    // Before the bricks are rebuilt: gives every rank the very same values. Then call one of the two after it.
    void share(const at::Tensor& values);
    void reorder(const at::Tensor& old_slots);
    void forget_owners() { owners_.clear(); }

    // Brings the first rank's copy up to date.
    void collect(const at::Tensor& values) const;

    // Work that is divided into parts, such as views: those that this rank takes, and the trade of the results, which
    // have a row for each part.
    [[nodiscard]] std::pair<int, int> own_parts(int count) const { return parts_of(ranks_.rank(), count); }
    void share_parts(const at::Tensor& per_part) const;

    // This rank's slots. They are in force unless the bricks are being rebuilt, and ranks agree on them if their
    // `layout` is the same and not zero.
    [[nodiscard]] at::Tensor own_rows(const at::Tensor& per_slot) const { return rows_of(ranks_.rank(), per_slot); }
    [[nodiscard]] int layout() const { return settled_ ? layouts_ : 0; }

    RankClock take_clock();

private:
    [[nodiscard]] at::Tensor rows_of(int rank, const at::Tensor& per_slot) const;
    [[nodiscard]] std::pair<int, int> parts_of(int rank, int count) const;
    void send_values(const at::Tensor& values, int readers) const;
    void check_agreement() const;
    void move_rows(std::span<const int> owners, const at::Tensor& per_slot) const;

    Backend& backend_;
    Collective& ranks_;
    Division division_;
    std::vector<int> bounds_;  // the first slot of each rank, and the end of the last
    std::vector<int> owners_;  // per slot, the rank that has its optimiser state, or -1
    int layouts_ = 0;
    bool settled_ = false;
    Border border_;
    at::Tensor late_gradient_;
    double sweep_budget_ = 0;  // the bytes that this sweep's steps have earned
    int sweep_steps_ = 0;
    int steps_before_ = 0;  // in the sweep before
    double packing_seconds_ = 0;
    double hidden_seconds_ = 0;  // that the host has waited for transfers while its device worked
};

}  // namespace gradina

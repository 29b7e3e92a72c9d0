#include "core/train/hand_over.h"

#include <algorithm>

namespace gradina {

Order hand_over(std::span<Trainer* const> trainers) {
    Trainer& first = *trainers.front();
    const auto state = std::make_shared<TrainerState>(first.state());
    state->model = state->model.copied_to(at::kCPU);
    const int layout = first.exchange().layout();
    if (layout == 0 ||
        !std::ranges::all_of(trainers, [&](Trainer* other) { return other->exchange().layout() == layout; })) {
        *state = {state->model};
        return {.task = Task::restore, .state = state};
    }
    state->shared_optimiser = state->shared_optimiser.copied_to(at::kCPU);
    state->shared_optimiser.gradient.zero_();
    const at::Tensor& values = state->model.bricks.values();
    Optimiser& bricks = state->brick_optimiser = Optimiser(values);

    // With no variance Adam's first steps would be long. A brick that has lost its own starts from a usual one.
    const at::Tensor known = first.exchange().own_rows(first.state().brick_optimiser.variance);
    bricks.variance.slice(0, kernels::first_stored_slot)
        .copy_((known.sum(0) / std::max<std::int64_t>(known.size(0), 1)).cpu());
    for (Trainer* trainer : trainers) {
        const TrainerState theirs = trainer->state();
        const Exchange& exchange = trainer->exchange();
        exchange.own_rows(values).copy_(exchange.own_rows(theirs.model.bricks.values()));
        exchange.own_rows(bricks.mean).copy_(exchange.own_rows(theirs.brick_optimiser.mean));
        exchange.own_rows(bricks.variance).copy_(exchange.own_rows(theirs.brick_optimiser.variance));
        bricks.gradient += theirs.brick_optimiser.gradient.cpu();
    }
    return {.task = Task::resume, .state = state};
}

}  // namespace gradina

// Gathering a run's state from its ranks, so that other ranks can go on with it.
#pragma once

#include <span>

#include "core/train/orders.h"

namespace gradina {

// The order that makes new ranks go on from these, with all state in main memory. No rank may be at work.
//
// Bricks whose owner is missing go on from the first rank's copy. If the ranks were stopped while rebuilding the
// bricks, only the model is handed over, and the optimiser warms up as it does after a checkpoint.
Order hand_over(std::span<Trainer* const> trainers);

}  // namespace gradina

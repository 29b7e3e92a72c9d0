// Names what holds a run back, in a sentence.
#pragma once

#include <span>

#include "core/train/cost_model.h"

namespace gradina {

// `names` are the ranks'. The model must be fitted to the tally.
Advice advise(const Tally& tally, const CostModel& model, std::span<const std::string> names);

}  // namespace gradina

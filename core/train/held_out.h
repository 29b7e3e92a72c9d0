// Views that training never sees, by which it is judged.
#pragma once

#include <optional>
#include <vector>

#include "core/train/model.h"
#include "core/train/photo_set.h"

namespace gradina {

// Two, if there are enough views that the surface does not miss them.
std::vector<int> held_out_views(int view_count);

// Over the pixels that the surface covers, after fitting each view's exposure.
std::optional<double> held_out_psnr(const TrainedModel& model, const PhotoSet& photos,
                                    const kernels::LossSettings& settings, Backend& backend);

}  // namespace gradina

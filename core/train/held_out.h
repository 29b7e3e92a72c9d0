// Views that training never sees, by which it is judged.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/train/photo_set.h"

namespace gradina {

// Two, if there are enough views that the surface does not miss them.
std::vector<int> held_out_views(int view_count);

// Over the pixels that the surface covers, after fitting each view's exposure. The pictures that `render` is asked for
// are at most `side` pixels long.
std::optional<double> held_out_psnr(const PhotoSet& photos, int side,
                                    const std::function<Image(const kernels::ViewGeometry&)>& render);

}  // namespace gradina

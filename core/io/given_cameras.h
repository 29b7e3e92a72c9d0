// Checks on the cameras of a posed data set.
#pragma once

#include <vector>

#include "core/io/capture.h"
#include "core/io/posed_set.h"

namespace gradina {

// Takes out, and returns, the photos that are missing or whose pose is not finite or is absurdly far from the others.
std::vector<LeftOut> drop_unusable(std::vector<SourcePhoto>& photos);

// The camera's lens for a photo of this size, which may be a scaled copy. None if its shape is not the lens's.
// Throws an Error if the lens makes no sense.
std::optional<Lens> fit_lens(const SourcePhoto& photo, int width, int height);

}  // namespace gradina

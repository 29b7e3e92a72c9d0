// The first surface, from stereo.
#pragma once

#include "core/base/progress.h"
#include "core/train/bricks.h"
#include "core/train/rank.h"

namespace gradina {

// The ranks divide the views between them, and all return the same bricks.
Bricks stereo_start(const Scene& scene, const LatticeFrame& frame, const Rank& rank, const Progress& progress);

}  // namespace gradina

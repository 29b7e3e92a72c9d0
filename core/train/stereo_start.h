// The first surface, from stereo.
#pragma once

#include "core/base/progress.h"
#include "core/train/bricks.h"
#include "core/train/exchange.h"

namespace gradina {

// The ranks divide the views between them, and all return the same bricks.
Bricks stereo_start(const Scene& scene, const LatticeFrame& frame, Backend& backend, const Exchange& exchange,
                    const Progress& progress);

}  // namespace gradina

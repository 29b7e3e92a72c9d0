// From the views' depth maps to one surface.
#pragma once

#include "core/train/bricks.h"
#include "core/train/exchange.h"
#include "core/train/photo_set.h"

namespace gradina {

Bricks fuse_depths(const PhotoSet& photos, const kernels::DepthMaps& maps, const LatticeFrame& frame, SceneKind kind,
                   Backend& backend, const Exchange& exchange);

}  // namespace gradina

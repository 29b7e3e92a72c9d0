// A room's outer floor, walls and ceiling, carried on into space where stereo found nothing: behind furniture, over
// plain paint and past the edges of the views. Left as air, that space gives each wall a rim, which curls and wears
// away.
#pragma once

#include "core/kernels/view.h"
#include "core/train/tensors.h"

namespace gradina {

// Both grids are [z, y, x], with z up. `evidence` is the weight of stereo's votes, which outweigh a wall.
at::Tensor with_walls_continued(const at::Tensor& distances, const at::Tensor& evidence,
                                std::span<const kernels::ViewGeometry> views);

}  // namespace gradina

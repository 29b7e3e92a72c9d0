#pragma once

#include <optional>

#include "core/mesh/ground.h"

namespace gradina {

// Keeps the main piece, others that are large or stand on the ground, and the fragments of thin parts that lead away
// from those. With `isolate`, pieces that reach the region's sides are clutter, and go too, as do bumps of a ground
// that has been `cut` away.
Mesh remove_floaters(Mesh mesh, const Region& region, float voxel, bool isolate, const std::optional<Ground>& cut);

// By area.
Mesh largest_piece(Mesh mesh);

}  // namespace gradina

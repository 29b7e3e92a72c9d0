// How much detail the default method can afford in the memory that a rank has.
#pragma once

#include "core/scene/scene.h"

namespace gradina {

// Throws an Error if even the stereo start would not fit.
void require_memory_to_start(double bytes, const Scene& scene);

// At most the coarsest voxel. `area` is that of the surface which is seen, in world units.
double finest_voxel_within(double bytes, const Scene& scene, double area);

}  // namespace gradina

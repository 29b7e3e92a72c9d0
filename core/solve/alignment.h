// Sharpens tracks. Features are found in shrunk frames, and slide over the surface as the view turns; aligning the
// full-size patches themselves, under an affine warp, removes both errors.
#pragma once

#include <vector>

#include "core/base/progress.h"
#include "core/solve/bundle.h"
#include "core/solve/footage.h"

namespace gradina {

// The bundle's points, each sighting moved to where its patch best fits that of the point's middle sighting. One that
// fits nowhere near stays as it is. `unit` is Features::unit.
std::vector<Track> align_sightings(const Bundle& bundle, const Footage& footage, double unit, const Progress& progress);

}  // namespace gradina

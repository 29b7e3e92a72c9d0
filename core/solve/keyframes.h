// The mapper's time grows with the square of the frames that see a point. So where there are many frames close
// together it is given only some, and the others are placed by the points that it finds.
#pragma once

#include <vector>

#include "core/solve/bundle.h"

namespace gradina {

// The tracks without their sightings in frames that add little to the ones before and after. Under 150 frames, or in
// frames that are in no order, none is left out.
std::vector<Track> in_keyframes(std::vector<Track> tracks, const std::vector<Shot>& shots);

// Gives a camera to each frame that is in `tracks` but not in `mapped`, if enough points agree on it within
// `tolerance` pixels.
void place_between_keyframes(Bundle& bundle, const std::vector<Track>& tracks, const std::vector<Track>& mapped,
                             double tolerance);

}  // namespace gradina

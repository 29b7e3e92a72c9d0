// Joins matches into tracks, and thins tracks out for the mapper, whose time goes with their number.
#pragma once

#include <vector>

#include "core/solve/bundle.h"
#include "core/solve/matching.h"

namespace gradina {

// The longest first. A match that would put two positions of one frame in a track is dropped.
std::vector<Track> join_tracks(const std::vector<Features>& features, const std::vector<FramePair>& pairs);

// The first tracks that give each frame about `per_frame` sightings, spread over its picture, and that keep each of the
// pairs joined.
std::vector<Track> thin_tracks(const std::vector<Track>& tracks, const Bundle& bundle,
                               const std::vector<FramePair>& pairs, int per_frame);

}  // namespace gradina

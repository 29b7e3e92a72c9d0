// Matches between two frames, before any camera geometry is asked of them.
#pragma once

#include <utility>
#include <vector>

#include "core/solve/nearest.h"

namespace gradina {

// Pairs of positions, each used once, the most distinct first. A match is kept if it passes Lowe's ratio test with room
// to spare, or if the matches round it move as it does (after AdaLAM; Cavalli et al., 2020). The second rule finds the
// matches that join views far apart.
std::vector<std::pair<int, int>> likely_matches(const Features& a, const Features& b, const FindNearest& find);

}  // namespace gradina

// Which frames look alike, with no vocabulary to download: features vote for the frames of their nearest neighbours.
#pragma once

#include <map>
#include <vector>

#include "core/base/progress.h"
#include "core/solve/features.h"

namespace gradina {

// For each frame, the others that got any vote, the most alike first.
std::vector<std::vector<int>> rank_by_likeness(const std::vector<Features>& features, const Progress& progress);

// The keys, by falling score.
std::vector<int> best_first(const std::map<int, double>& scores);

}  // namespace gradina

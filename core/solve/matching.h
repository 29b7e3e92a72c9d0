// Finds which frames overlap, and the features that they share. The work grows as n log n in the frames.
#pragma once

#include <utility>
#include <vector>

#include "core/base/progress.h"
#include "core/solve/nearest.h"

namespace gradina {

// Two frames, a before b, and the indices of their positions that agree with one epipolar geometry.
struct FramePair {
    int a = 0;
    int b = 0;
    std::vector<std::pair<int, int>> matches;
    std::vector<std::pair<int, int>> rejected;  // likely matches that do not agree
};

// Tries each frame with the next ones in order, with the `partners` that look most like it, and, while it has few
// matches, with its partners' partners. Returns the pairs that match, the best first.
std::vector<FramePair> match_frames(const std::vector<Features>& features, int partners, const FindNearest& find,
                                    const Progress& progress);

// Whether a homography explains nearly all of the matches, as it does when the camera only turns.
bool lacks_parallax(const std::vector<Features>& features, const FramePair& pair);

}  // namespace gradina

// All that changes as a classic method trains, as a function of its progress from 0 to 1.
#pragma once

#include "core/classic/recipe.h"

namespace gradina::classic {

struct Phase {
    int levels;  // that are active
    double tap_distance;
    double curvature_weight;
    double anneal;  // from 0 to 1
    double beta;
    double rate;  // before `haste`
};

Phase phase_at(const Recipe& recipe, double progress);

}  // namespace gradina::classic

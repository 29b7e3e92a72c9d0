// Fits a recipe to the devices and the time that a run has.
#pragma once

#include <string>
#include <vector>

#include "core/classic/recipe.h"

namespace gradina::classic {

struct Machine {
    bool gpu = false;
    int ranks = 1;
    int threads = 1;    // of each rank
    double memory = 0;  // that each rank has free, in bytes
};

struct Fit {
    Recipe recipe;
    std::vector<std::string> notes;  // sentences for the user
};

// A size or a rate that the user has changed from the published one is kept, unless memory is short. The result
// depends on no timing, so a run repeats.
Fit fitted(const Scene& scene, const TrainOptions& options, const Machine& machine);

// Over all ranks, if the user names no total.
int usual_batch(const Recipe& recipe, int ranks);

// The unit of nerfstudio's data parser, in world units.
double camera_unit(const Scene& scene);

}  // namespace gradina::classic

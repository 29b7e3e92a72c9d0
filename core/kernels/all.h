// The kernels that a back end runs over a grid of groups and items, with no gradient to gather.
// Each has `template <class F> void run(int group, int first_item) const`, for as many items as F has lanes.
#pragma once

#include <variant>

#include "core/kernels/adam.h"
#include "core/kernels/inspect.h"
#include "core/kernels/regularise.h"
#include "core/kernels/stereo.h"

namespace gradina::kernels {

using Kernel =
    std::variant<UpdateShared, Survey, Resample, Render, LightPoints, MatchPlanes, ConfirmPlanes, FuseDepths>;

// The gradient of one step: its rays, and the priors of the bricks that are due.
struct Descent {
    TrainRays rays;
    Regularise priors;
    Quad<float>* lattice_gradient;
    float* shared_gradient;
    int shared_count;
};

}  // namespace gradina::kernels

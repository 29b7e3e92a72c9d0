// All that training learns, and the ways to look at it.
#pragma once

#include "core/scene/surface_field.h"
#include "core/train/bricks.h"

namespace gradina {

struct TrainedModel {
    Bricks bricks;
    at::Tensor shared;     // laid out as in core/kernels/parameters.h
    at::Tensor backdrops;  // laid out as kernels::Backdrops

    [[nodiscard]] TrainedModel copied_to(c10::Device device) const;

    // Alpha is how much of each pixel the surface covers.
    [[nodiscard]] Image render(const kernels::ViewGeometry& view, const kernels::LossSettings& settings,
                               Backend& backend) const;

    // Colours are lit as in `view`.
    [[nodiscard]] SurfaceField surface(const kernels::ViewGeometry& view, const kernels::LossSettings& settings,
                                       Backend& backend) const;
};

}  // namespace gradina

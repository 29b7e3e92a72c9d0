// Volume rendering, by NeuS with hierarchical sampling or by VolSDF with proposals.
#pragma once

#include "core/classic/fields.h"

namespace gradina::classic {

// In the bounding sphere's frame.
struct Rays {
    at::Tensor origins;     // [ray, 3]
    at::Tensor directions;  // of unit length
    at::Tensor views;       // whose appearance each has; undefined for the mean one
    at::Tensor jitter;      // [ray, jitter_columns], between 0 and 1
};

int jitter_columns(const Recipe& recipe);

struct Rendering {
    at::Tensor colour;   // [ray, 3]
    at::Tensor subject;  // the surface's part of the colour
    at::Tensor opacity;  // [ray], of the surface
    at::Tensor penalty;  // the weighted eikonal, curvature and proposal losses, summed over the rays
};

Rendering render(Fields& fields, const Rays& rays);

}  // namespace gradina::classic

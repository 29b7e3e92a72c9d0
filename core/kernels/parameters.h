// The layout of the small parameters that every rank shares. Offsets count floats.
#pragma once

#include "core/math/lanes.h"

namespace gradina::kernels {

// The shading network: two hidden layers, weights stored as [output][input]. Its last input is a constant.
constexpr int network_inputs = 16;
constexpr int network_width = 16;
constexpr int network_outputs = 8;

// A map of the light that surfaces reflect, by direction: a square of quads.
constexpr int reflection_side = 48;

namespace offset {
constexpr int first_layer = 0;
constexpr int second_layer = first_layer + network_width * network_inputs;
constexpr int last_layer = second_layer + network_width * network_width;
constexpr int reflections = last_layer + network_outputs * network_width;
constexpr int vignette = reflections + 4 * reflection_side * reflection_side;  // by radius squared, and its square
constexpr int loss = vignette + 2;  // no parameters: the gradient's places carry the sum of errors and the ray count
constexpr int views = vignette + lanes::bundle;

// Within a view's parameters. Each has three values.
constexpr int exposure = 0;  // added to a gain of 1
constexpr int turn = 3;      // of the view's rays: a small rotation vector in the lattice's axes
constexpr int shift = 6;     // of the camera, in units of its distance to the subject
constexpr int per_view = lanes::bundle;

GRADINA_INLINE constexpr int of_view(int view) { return views + view * per_view; }
}  // namespace offset

template <class F>
GRADINA_INLINE Vec3<F> three_from(const lanes::Real<F>* values) {
    return {values[0], values[1], values[2]};
}

}  // namespace gradina::kernels

// Adam (Kingma and Ba 2015), without bias correction: the schedule warms its rates up instead.
#pragma once

#include "core/kernels/lattice.h"
#include "core/kernels/parameters.h"

namespace gradina::kernels {

struct Adam {
    float* values;
    float* gradient;  // cleared as it is used
    float* mean;
    float* variance;
    float mean_decay;
    float variance_decay;

    // The direction to move in, about 1 in size. A gradient that is not finite is skipped.
    template <class F>
    [[nodiscard]] GRADINA_INLINE F direction(std::ptrdiff_t index, F floor) const {
        const F raw = load<F>(gradient + index);
        const F g = select(abs(raw) < 1e15F, raw, 0.0F);
        const F m = mix(g, load<F>(mean + index), mean_decay);
        const F v = mix(g * g, load<F>(variance + index), variance_decay);
        store(gradient + index, F(0.0F));
        store(mean + index, m);
        store(variance + index, v);
        return -m / (sqrt(v) + floor);
    }
};

// Items are the floats of a brick.
struct UpdateBricks {
    static constexpr int items = brick_quads * 4;
    static constexpr float floor =
        1e-3F;  // a gradient well below this moves a value in proportion, not at the full rate

    Adam adam;
    float distance_rate;
    float albedo_rate;
    float probe_rate;

    template <class F>
    GRADINA_INLINE void run(int slot, int first_item) const {
        const std::ptrdiff_t index = static_cast<std::ptrdiff_t>(slot) * items + first_item;
        const Mask<F> is_distance = (count_from<F>(first_item) & 3) == 3;
        const F rate =
            first_item < probe_offset * 4 ? select(is_distance, F(distance_rate), albedo_rate) : F(probe_rate);
        const F step = adam.direction(index, F(floor)) * rate;
        store(adam.values + index, clamp(load<F>(adam.values + index) + step, -distance_limit, distance_limit));
    }
};

// One group, whose items are the shared parameters.
struct UpdateShared {
    Adam adam;
    const float* rates;
    const float* decays;  // how far each is drawn to zero, per unit of its rate
    float rate_scale;
    float camera_scale;  // in place of `rate_scale`, for the cameras' poses

    template <class F>
    GRADINA_INLINE void run(int /*group*/, int first_item) const {
        const F value = load<F>(adam.values + first_item);
        const F step = adam.direction(first_item, F(1e-8F)) - value * load<F>(decays + first_item);
        const Int<F> item = count_from<F>(first_item);
        const F gate = select(both(item >= offset::views, (item & (offset::per_view - 1)) >= offset::turn),
                              F(camera_scale), rate_scale);
        store(adam.values + first_item, value + step * load<F>(rates + first_item) * gate);
    }
};

}  // namespace gradina::kernels

// The loss of one ray and its gradient.
//
// The loss is the expected colour error over where the ray stops, not the error of the expected colour (Zhang et al.
// 2025, "Radiance Surfaces"). Blending cannot fake a colour, so each depth learns the mean of the views through it,
// and the surface moves to the depth at which they agree best.
#pragma once

#include "core/kernels/shading.h"

namespace gradina::kernels {

struct LossSettings {
    float softness;     // half the thickness of the surface, in voxels
    float gloss;        // how much the shading may depend on the viewer, from 0 to 1
    float noise;        // colour errors below this count as their square
    float outlier;      // and those above this hardly grow
    float shading;      // the weight of the gradient that reaches the surface through its normal
    float plain;        // the change of albedo across a voxel that halves that weight
    float edge;         // and that which halves the pull of the colours within one encounter
    float empty_bonus;  // taken off the background's error, so that surface which explains nothing more goes away
    float weight;       // of one ray
};

template <class F>
struct ColourError {
    F value;
    Vec3<F> by_colour;

    GRADINA_INLINE ColourError(const Vec3<F>& difference, const LossSettings& settings) {
        const F size = sqrt(dot(difference, difference) + settings.noise * settings.noise);
        const F damped = size * (1 / settings.outlier) + 1.0F;
        const F both_reciprocals = 1.0F / (size * damped * damped);
        value = size * size * damped * both_reciprocals;
        by_colour = difference * both_reciprocals;
    }
};

// Falls from 1 as a pixel is whiter than its surface's diffuse colour by `excess`. A highlight says nothing true of
// depth.
template <class F>
GRADINA_INLINE F matteness(const Vec3<F>& excess) {
    return 1.0F / (square(max(min(min(excess.x, excess.y), excess.z) - 0.1F, 0.0F) * 15.0F) + 1.0F);
}

// Leaves the share `kept` of how the points' errors differ from their mean. Outlines pull in full.
template <class F>
GRADINA_INLINE void even_out(const Segment<F>& segment, const Encounter<F>& encounter, Mask<F> lit, F kept, F* errors) {
    F sum = 0.0F;
    for (int i = 0; i < segment.count; ++i) sum += errors[i] * encounter.weights[i];
    for (int i = 0; i < segment.count; ++i)
        errors[i] = select(lit, mix(sum * encounter.per_total, errors[i], kept), errors[i]);
}

// What a pixel asks of its ray.
template <class F>
struct Observation {
    Ray<F> ray;
    Vec3<F> colour;
    Vec3<F> gain;  // exposure and vignetting
    Vec3<F> background;
    Mask<F> backdrop;  // whatever stops the ray is wrong
};

// The gradient by what belongs to the view.
template <class F>
struct ViewGradient {
    Vec3<F> origin{};
    Vec3<F> direction{};
    Vec3<F> gain{};
};

// Walks a segment from its end. `rest` is the error to expect behind it, and becomes that to expect before it.
// Returns the gradient by an offset of all its distances: the rest of the gradient would only steepen them.
template <class F>
GRADINA_INLINE F opacity_backward(const Segment<F>& segment, const F* errors, float softness, F& rest) {
    F by_offset = 0.0F;
    const PathPoint<F>* points = segment.points;
    F by_clear = 0.0F;
    for (int i = segment.count - 1; i >= 0; --i) {
        const F clear_before = i > 0 ? points[i - 1].clear : F(1.0F);
        const F light_before = i > 0 ? points[i - 1].light : segment.light;
        const F error = i > 0 ? (errors[i - 1] + errors[i]) * 0.5F : errors[0];
        const Mask<F> stops = points[i].light < light_before;
        const F per_clear = 1.0F / max(clear_before, least_clearness);
        const F pass = select(stops, points[i].clear * per_clear, 1.0F);
        const F by_this = select(stops, light_before * (rest - error) * per_clear, 0.0F);
        by_offset += (by_clear + by_this) * Clearness<F>(points[i].sample.distance, softness).by_distance;
        by_clear = -by_this * pass;
        rest = mix(error, rest, pass);
    }
    return by_offset;
}

template <class F, class Sink>
class RayLoss {
public:
    GRADINA_INLINE RayLoss(const LatticeOf<Real<F>>& lattice, const Real<F>* shared, const LossSettings& settings,
                           const ViewGeometry& view, const Observation<F>& seen, bool to_shared, Sink& sink)
        : lattice_(lattice),
          shared_(shared),
          settings_(settings),
          view_(view),
          seen_(seen),
          to_shared_(to_shared),
          sink_(sink) {}

    // Adds the path's gradient to the sink and returns its loss. `pull` is a further gradient by an offset of the
    // distance in the first segment.
    GRADINA_INLINE F descend(const Path<F>& path, F pull) {
        rest_ = select(seen_.backdrop, F(0.0F),
                       ColourError<F>(seen_.background - seen_.colour, settings_).value - settings_.empty_bonus);
        known_ = path.escaped;
        for (int k = path.count - 1; k >= 0; --k) descend(path.segments[k], k == 0 ? pull : F(0.0F));
        return select(path.valid, rest_, 0.0F);
    }

    // Filled only if the shared parameters are being taught.
    [[nodiscard]] GRADINA_INLINE const ViewGradient<F>& by_view() const { return by_view_; }

private:
    GRADINA_INLINE void descend(const Segment<F>& segment, F pull) {
        const Encounter<F> encounter(segment);
        const Shading<F> shading(lattice_, shared_, settings_.gloss, view_, seen_.ray, encounter);
        const Vec3<F> diffuse = shading.diffuse();
        const Vec3<F> sheen = shading.sheen();

        F errors[points_per_segment];
        Vec3<F> by_albedo[points_per_segment];
        Vec3<F> by_diffuse{};
        Vec3<F> by_sheen{};
        for (int i = 0; i < segment.count; ++i) {
            const Vec3<F>& albedo = segment.points[i].sample.albedo;
            const Vec3<F> colour = scale(albedo, diffuse) + sheen;
            const ColourError<F> error(scale(colour, seen_.gain) - seen_.colour, settings_);
            const Vec3<F> by_pixel =
                error.by_colour * select(seen_.backdrop, F(0.0F), encounter.weights[i] * settings_.weight);
            const Vec3<F> by_colour = scale(by_pixel, seen_.gain);
            errors[i] = select(seen_.backdrop, F(settings_.outlier), error.value);
            by_albedo[i] = scale(by_colour, diffuse);
            by_diffuse += scale(by_colour, albedo);
            by_sheen += by_colour;
            by_view_.gain += scale(by_pixel, colour);
        }
        const Mask<F> lit = segment.points[segment.count - 1].light < segment.light;
        const Vec3<F> by_slope = shading.backward(shared_, by_diffuse, by_sheen, lit, to_shared_, sink_);

        const F matte = matteness(seen_.colour - scale(scale(encounter.albedo, diffuse), seen_.gain));
        // At an edge that is sharper than the lattice can draw, ridges would grow to draw it better.
        even_out(segment, encounter, lit, matte / (encounter.contrast * (1 / square(settings_.edge)) + 1.0F), errors);

        // A ray that ends in the middle of things is taken to stop there.
        rest_ = select(either(either(known_, seen_.backdrop), !segment.live), rest_, errors[segment.count - 1]);
        known_ = either(known_, segment.live);
        const F by_offset =
            (opacity_backward(segment, errors, settings_.softness, rest_) + pull * matte) * settings_.weight;
        // Where there is texture, bumps would come to mimic it.
        const F plainness = 1.0F / (encounter.contrast * (1 / square(settings_.plain)) + 1.0F);
        spread(segment, encounter, by_albedo, by_offset, by_slope * (plainness * settings_.shading));
    }

    GRADINA_INLINE void spread(const Segment<F>& segment, const Encounter<F>& encounter, const Vec3<F>* by_albedo,
                               F by_offset, const Vec3<F>& by_slope) {
        for (int i = 0; i < segment.count; ++i) {
            const Mask<F> live = encounter.weights[i] > 0.0F;
            if (!any(live)) continue;
            const PathPoint<F>& point = segment.points[i];
            const F share = encounter.weights[i] * encounter.per_total;
            const Sample<F> by{by_albedo[i], by_offset * share, by_slope * share};
            read_backward(point.cell, by, live, sink_);
            if (to_shared_) {
                const Vec3<F> by_position = read_backward_to_position(lattice_, point.cell, by);
                by_view_.origin += by_position;
                by_view_.direction += by_position * point.along;
            }
        }
    }

    const LatticeOf<Real<F>>& lattice_;
    const Real<F>* shared_;
    const LossSettings& settings_;
    const ViewGeometry& view_;
    const Observation<F>& seen_;
    bool to_shared_;
    Sink& sink_;
    F rest_;
    Mask<F> known_;
    ViewGradient<F> by_view_;
};

}  // namespace gradina::kernels

// Compares a small patch of one photo with its image in another, by zero-mean normalised cross-correlation (ZNCC).
#pragma once

#include "core/kernels/view.h"

namespace gradina::kernels {

constexpr int sources_per_view = 4;

// Another view, as it relates to this one. The point at inverse depth q behind this view's pixel (u, v) is at the
// homogeneous pixel `at_infinity * (u, v, 1) + epipole * q` there.
struct Source {
    int view;
    Mat3f at_infinity;
    Vec3f epipole;
};

// A plane round a pixel: its inverse depth there, and how that changes per pixel.
template <class F>
struct Plane {
    F inverse_depth, by_u, by_v;
};

template <class F>
GRADINA_INLINE F grey_at(const Photos& photos, int view_index, F u, F v) {
    const ViewGeometry& view = photos.views[view_index];
    const Square<F> square(u - 0.5F, v - 0.5F, view.width, view.height);
    const auto greys = gather_square(photos.greys + view_index * photos.pixels_per_view, square.first, view.width);
    return square.template blend<F>(greys.x, greys.y, greys.z, greys.w);
}

template <class F>
class Patch {
public:
    static constexpr int side = 5;
    static constexpr float spacing = 1.5F;  // in pixels

    // Points unlike the middle weigh less, so that a patch on an outline follows its own side of it.
    GRADINA_INLINE Patch(const Photos& photos, int view, const Pixel<F>& pixel) : pixel_(pixel) {
        middle_ = grey_at(photos, view, pixel.u, pixel.v);
        F total = 0.0F;
        F mean = 0.0F;
        for (int k = 0; k < side * side; ++k) {
            centred_[k] = grey_at(photos, view, pixel.u + offset(k % side), pixel.v + offset(k / side)) - middle_;
            weights_[k] = 1.0F / (square(centred_[k] * (1 / likeness)) + 1.0F);
            total += weights_[k];
            mean += weights_[k] * centred_[k];
        }
        const F per_total = 1.0F / total;
        variance_ = 0.0F;
        for (int k = 0; k < side * side; ++k) {
            const F value = centred_[k] - mean * per_total;
            weights_[k] = weights_[k] * per_total;
            centred_[k] = value * weights_[k];
            variance_ += centred_[k] * value;
        }
    }

    // One minus the correlation, from 0 to 2. It is 1 where either patch is plain or the source does not see it.
    [[nodiscard]] GRADINA_INLINE F mismatch(const Photos& photos, const Source& source, const Plane<F>& plane) const {
        const Mat3<F> m = source.at_infinity.as<F>();
        const Vec3<F> epipole = source.epipole.as<F>();
        const Vec3<F> middle = m * Vec3<F>{pixel_.u, pixel_.v, 1.0F} + epipole * plane.inverse_depth;
        // The homography is affine to well within a pixel over a patch.
        const F per_z = 1.0F / max(middle.z, 1e-6F);
        const Pixel<F> there{middle.x * per_z, middle.y * per_z};
        const Pixel<F> across = moved(Vec3<F>{m.x.x, m.y.x, m.z.x} + epipole * plane.by_u, there, per_z);
        const Pixel<F> down = moved(Vec3<F>{m.x.y, m.y.y, m.z.y} + epipole * plane.by_v, there, per_z);
        const Mask<F> seen =
            both(frames(photos.views[source.view], there, 2), across.u * down.v - across.v * down.u > 0.1F);
        if (!any(seen)) return 1.0F;

        F sum = 0.0F;
        F sum_of_squares = 0.0F;
        F covariance = 0.0F;
        for (int row = 0; row < side; ++row) {
            const Pixel<F> start{there.u + down.u * offset(row), there.v + down.v * offset(row)};
            for (int column = 0; column < side; ++column) {
                const F grey = grey_at(photos, source.view, start.u + across.u * offset(column),
                                       start.v + across.v * offset(column)) -
                               middle_;
                const F weighted = grey * weights_[row * side + column];
                sum += weighted;
                sum_of_squares += weighted * grey;
                covariance += grey * centred_[row * side + column];
            }
        }
        const F spread = sqrt((variance_ + noise) * (max(sum_of_squares - sum * sum, 0.0F) + noise));
        return select(seen, 1.0F - covariance / spread, 1.0F);
    }

private:
    static constexpr float likeness = 0.1F;  // the difference in grey that halves a point's weight
    static constexpr float noise = 2e-6F;    // the variance of a plain patch

    GRADINA_INLINE static constexpr float offset(int k) {
        return (static_cast<float>(k) - (side - 1) * 0.5F) * spacing;
    }

    GRADINA_INLINE static Pixel<F> moved(const Vec3<F>& step, const Pixel<F>& there, F per_z) {
        return {(step.x - there.u * step.z) * per_z, (step.y - there.v * step.z) * per_z};
    }

    Pixel<F> pixel_;
    F middle_;
    F variance_;
    F weights_[side * side];
    F centred_[side * side];  // times the weight
};

}  // namespace gradina::kernels

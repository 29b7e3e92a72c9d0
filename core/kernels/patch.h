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

// Besides its mean, a patch's slope is left out of the comparison. A smooth gradient correlates with itself at any
// depth, and is what gloss adds.
template <class F>
class Patch {
public:
    static constexpr int reach = 2;
    static constexpr int side = 2 * reach + 1;

    // `spacing` is in pixels. Points unlike the middle weigh less, so that a patch on an outline follows its own side.
    GRADINA_INLINE Patch(const Photos& photos, int view, const Pixel<F>& pixel, float spacing)
        : pixel_(pixel), spacing_(spacing), middle_(grey_at(photos, view, pixel.u, pixel.v)) {
        Moments of_weights;
        Moments of_greys;
        F xx = 0.0F;
        F xy = 0.0F;
        F yy = 0.0F;
        for (int k = 0; k < side * side; ++k) {
            const auto x = static_cast<float>(k % side - reach);
            const int row = k / side;
            const auto y = static_cast<float>(row - reach);
            greys_[k] = grey_at(photos, view, pixel.u + x * spacing, pixel.v + y * spacing) - middle_;
            weights_[k] = 1.0F / (square(greys_[k] * (1 / likeness)) + 1.0F);
            of_weights.add(weights_[k], 1.0F, x, y);
            of_greys.add(weights_[k], greys_[k], x, y);
            xx += weights_[k] * (x * x);
            xy += weights_[k] * (x * y);
            yy += weights_[k] * (y * y);
        }
        per_total_ = 1.0F / of_weights.sum;
        mean_x_ = of_weights.by_x * per_total_;
        mean_y_ = of_weights.by_y * per_total_;
        xx = xx * per_total_ - mean_x_ * mean_x_;
        xy = xy * per_total_ - mean_x_ * mean_y_;
        yy = yy * per_total_ - mean_y_ * mean_y_;
        const F per_xx = 1.0F / (xx + 1e-3F);
        shear_ = xy * per_xx;
        x_scale_ = sqrt(per_xx);
        y_scale_ = 1.0F / sqrt(max(yy - xy * shear_, 0.0F) + 1e-3F);
        trend_ = trend_of(of_greys);
        variance_ = max(of_greys.squares * per_total_ - dot(trend_, trend_), 0.0F);
    }

    // A highlight matches well, but at the depth of the lamp's image.
    [[nodiscard]] GRADINA_INLINE Mask<F> holds_glare(const ViewGeometry& view) const {
        F most = 0.0F;
        for (const F& grey : greys_) most = max(most, grey);
        return most + middle_ > view.glare;
    }

    // One minus the correlation, from 0 to 2. It is 1 where either patch is plain or the source does not see it.
    [[nodiscard]] GRADINA_INLINE F mismatch(const Photos& photos, const Source& source, const Plane<F>& plane) const {
        const Mat3<F> m = source.at_infinity.as<F>();
        const Vec3<F> epipole = source.epipole.as<F>();
        const Vec3<F> middle = m * Vec3<F>{pixel_.u, pixel_.v, 1.0F} + epipole * plane.inverse_depth;
        // The homography is affine to well within a pixel over a patch.
        const F per_z = 1.0F / max(middle.z, 1e-6F);
        const Pixel<F> there{middle.x * per_z, middle.y * per_z};
        const Pixel<F> across = moved(Vec3<F>{m.x.x, m.y.x, m.z.x} + epipole * plane.by_u, there, per_z * spacing_);
        const Pixel<F> down = moved(Vec3<F>{m.x.y, m.y.y, m.z.y} + epipole * plane.by_v, there, per_z * spacing_);
        const Mask<F> seen = both(frames(photos.views[source.view], there, 2),
                                  across.u * down.v - across.v * down.u > 0.1F * square(spacing_));
        if (!any(seen)) return 1.0F;

        Moments moments;
        F product = 0.0F;
        for (int row = 0; row < side; ++row) {
            const auto y = static_cast<float>(row - reach);
            const Pixel<F> start{there.u + down.u * y, there.v + down.v * y};
            for (int column = 0; column < side; ++column) {
                const auto x = static_cast<float>(column - reach);
                const int k = row * side + column;
                const F grey = grey_at(photos, source.view, start.u + across.u * x, start.v + across.v * x) - middle_;
                moments.add(weights_[k], grey, x, y);
                product += weights_[k] * grey * greys_[k];
            }
        }
        const Vec3<F> trend = trend_of(moments);
        const F variance = max(moments.squares * per_total_ - dot(trend, trend), 0.0F);
        const F covariance = product * per_total_ - dot(trend, trend_);
        return select(seen, 1.0F - covariance / sqrt((variance_ + noise) * (variance + noise)), 1.0F);
    }

private:
    static constexpr float likeness = 0.1F;  // the difference in grey that halves a point's weight
    static constexpr float noise = 2e-6F;    // the variance of a plain patch

    struct Moments {
        F sum = 0.0F, by_x = 0.0F, by_y = 0.0F, squares = 0.0F;

        GRADINA_INLINE void add(F weight, F value, float x, float y) {
            const F weighted = weight * value;
            sum += weighted;
            by_x += weighted * x;
            by_y += weighted * y;
            squares += weighted * value;
        }
    };

    // The mean and the slope, in a basis that is orthonormal under the weights.
    [[nodiscard]] GRADINA_INLINE Vec3<F> trend_of(const Moments& moments) const {
        const F x = moments.by_x - moments.sum * mean_x_;
        const F y = moments.by_y - moments.sum * mean_y_ - x * shear_;
        return Vec3<F>{moments.sum, x * x_scale_, y * y_scale_} * per_total_;
    }

    GRADINA_INLINE static Pixel<F> moved(const Vec3<F>& step, const Pixel<F>& there, F per_z) {
        return {(step.x - there.u * step.z) * per_z, (step.y - there.v * step.z) * per_z};
    }

    Pixel<F> pixel_;
    float spacing_;
    F middle_;
    F per_total_, mean_x_, mean_y_, shear_, x_scale_, y_scale_;
    Vec3<F> trend_;
    F variance_;
    F weights_[side * side];
    F greys_[side * side];  // less the middle's
};

}  // namespace gradina::kernels

// The colour loss looks only a few voxels deep, so it cannot tell whether a thick lump should be there at all. This
// term asks whether the next surface along the ray, or the background, would explain the pixel better.
#pragma once

#include "core/kernels/ray_loss.h"

namespace gradina::kernels {

// Moves the `moving` lanes on through solid space until they are `clearance` out of it, or the ray ends.
template <class F>
GRADINA_INLINE F come_out(const LatticeOf<Real<F>>& lattice, const Ray<F>& ray, F along, F end, float clearance,
                          Mask<F> moving) {
    for (int steps = 0; steps < most_march_steps && any(moving); ++steps) {
        const F distance = distance_at(lattice, find_place(lattice, ray.at(along) + Vec3<F>{0.5F, 0.5F, 0.5F}));
        moving = both(moving, distance < clearance, along < end);
        along = select(moving, along + max(clearance - distance, 1.0F), along);
    }
    return along;
}

// The gradient by an offset of the distance at the ray's first encounter. It only ever pushes in: pushing out what
// does better would slowly fill true hollows.
template <class F>
GRADINA_INLINE F see_through(const LatticeOf<Real<F>>& lattice, const Real<F>* shared, const LossSettings& loss,
                             const ViewGeometry& view, const Observation<F>& seen, const Segment<F>& front) {
    const PathPoint<F>& last = front.points[front.count - 1];
    const Mask<F> stopped = both(front.live, last.light < 0.1F, !seen.backdrop);
    if (!any(stopped)) return 0.0F;
    const F end = inside_box(seen.ray, lattice.extent()).to;
    const F out = come_out(lattice, seen.ray, last.along, end, loss.softness + 1, stopped);
    const Ray<F> onward{seen.ray.at(out), seen.ray.direction};
    Walk<F> walk(lattice, onward, 0.0F, loss.softness, F(0.5F), both(stopped, out < end));

    F advantage = 0.0F;
    Segment<F> behind;
    for (bool first = true; first || walk.next(behind); first = false) {
        const Segment<F>& segment = first ? front : behind;
        const Vec3<F> colour = colour_of(lattice, shared, loss.gloss, view, first ? seen.ray : onward, segment);
        const F share = first ? F(-1.0F) : segment.light - segment.points[segment.count - 1].light;
        advantage += ColourError<F>(scale(colour, seen.gain) - seen.colour, loss).value * share;
    }
    advantage += walk.light * (ColourError<F>(seen.background - seen.colour, loss).value - loss.empty_bonus);
    return select(both(stopped, walk.valid), min(advantage, 0.0F), 0.0F);
}

}  // namespace gradina::kernels

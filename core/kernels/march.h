// Walks rays through the lattice, and records the points near the surface that decide what a ray sees.
#pragma once

#include "core/kernels/view.h"

namespace gradina::kernels {

constexpr int points_per_segment = 5;
constexpr int most_segments = 8;  // with fewer, rays that graze run out, and outlines wear away
constexpr int most_march_steps = 400;
constexpr float least_clearness = 1e-20F;  // to divide by

// NeuS's sigmoid (Wang et al. 2021) as a smooth step that is exactly 0 and 1 beyond `softness` voxels from the
// surface, so that a few points cover all of it.
template <class F>
struct Clearness {
    F value;
    F by_distance;

    GRADINA_INLINE Clearness(F distance, float softness) {
        const F x = clamp(distance * (1 / softness), -1.0F, 1.0F);
        value = 0.5F + x * (0.75F - 0.25F * x * x);
        by_distance = (1.0F - x * x) * (0.75F / softness);
    }
};

// The share of a ray that gets from one point to the next: one minus NeuS's opacity.
template <class F>
GRADINA_INLINE F passing(F clear_before, F clear_after) {
    return min(clear_after / max(clear_before, least_clearness), 1.0F);
}

template <class F>
struct PathPoint {
    F along;  // the distance along the ray
    Cell<F> cell;
    Sample<F> sample;
    F clear;
    F light;  // the share of the ray that gets past this point
};

// Consecutive points of one encounter with the surface. They are shaded together.
template <class F>
struct Segment {
    PathPoint<F> points[points_per_segment];
    int count;
    F light;        // the share of the ray that arrives
    Mask<F> live;   // lanes that take part
    Mask<F> fresh;  // lanes that come from clear space, not straight from the last segment
};

// The distance to go through empty space, from a place whose table entry is negative.
template <class F>
GRADINA_INLINE F leap(const Place<F>& place, const Vec3<F>& per_direction) {
    const F spare = to_real<F>(-1 - place.entry) * static_cast<float>(brick_side);
    F least = 1e9F;
    GRADINA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
        const F local = to_real<F>(place.point[axis] & 7) + place.fraction[axis];
        const F room = select(per_direction[axis] > 0.0F, static_cast<float>(brick_side) - local, local);
        least = min(least, (room + spare) * abs(per_direction[axis]));
    }
    return least + 0.25F;
}

// The step that lowers the distance by about `drop`. It is longer at a glancing angle, but cannot skip a thin part.
template <class F>
GRADINA_INLINE F step_for(F drop, const Sample<F>& sample, const Vec3<F>& direction) {
    const F descent = clamp(-dot(sample.slope, direction), 0.25F, 1.5F);
    return min(drop / descent, max(sample.distance, 0.0F) + 1.5F);
}

// The distance at the lattice point of a place.
template <class F>
GRADINA_INLINE F distance_at(const LatticeOf<Real<F>>& lattice, const Place<F>& place) {
    const Int<F> point = (place.point.x & 7) + (place.point.y & 7) * 8 + (place.point.z & 7) * 64;
    return gather(&lattice.values->w, (max(place.entry, outside_slot) * brick_quads + point) * 4);
}

// Moves the `moving` lanes on until the nearest lattice point is nearer than `stop` to the surface, or the ray
// ends. That takes one number per step where a sample takes 32.
template <class F>
GRADINA_INLINE F stride_towards(const LatticeOf<Real<F>>& lattice, const Ray<F>& ray, F along, F end, float stop,
                                Mask<F> moving) {
    const Vec3<F> per_direction = reciprocal(ray.direction);
    const Vec3<F> half{0.5F, 0.5F, 0.5F};
    for (int steps = 0; steps < most_march_steps && any(moving); ++steps) {
        const Place<F> place = find_place(lattice, ray.at(along) + half);
        const Mask<F> empty = place.entry < 0;
        F step = leap(place, per_direction);
        if (any(both(moving, !empty))) {
            const F distance = distance_at(lattice, place);
            moving = both(moving, distance >= stop);
            step = select(empty, step, max(distance - stop + 1.25F, distance * distance * 0.2F));
        }
        along = select(moving, min(along + step, end), along);
        moving = both(moving, along < end);
    }
    return along;
}

// Moves the `moving` lanes of `point.along` on until the distance is below `stop`, aiming at `aim`, or the ray ends.
// Leaves the cell and sample of every lane in `point`, and returns the lanes that stopped near the surface.
template <class F>
GRADINA_INLINE Mask<F> approach(const LatticeOf<Real<F>>& lattice, const Ray<F>& ray, F end, float stop, F aim,
                                Mask<F> moving, PathPoint<F>& point) {
    const float near = clamp(stop + 0.5F, 1.9F, distance_limit - 0.25F);  // nearer, a stride could end inside
    Mask<F> arrived = false;
    for (int rounds = 0;; ++rounds) {
        point.along = stride_towards(lattice, ray, point.along, end, near, moving);
        point.cell = voxel_cell(lattice, find_place(lattice, ray.at(point.along)));
        point.sample = read(lattice, point.cell);
        moving = both(moving, point.along < end, Mask<F>(rounds < most_march_steps));
        arrived = either(arrived, both(moving, point.sample.distance < stop));
        moving = both(moving, !arrived);
        if (!any(moving)) return arrived;
        const F step = max(step_for(point.sample.distance - aim, point.sample, ray.direction), 0.2F);
        point.along = select(moving, min(point.along + step, end), point.along);
    }
}

// Fills a segment on from its first point, and returns the share of the ray that gets through.
template <class F>
GRADINA_INLINE F cross_surface(const LatticeOf<Real<F>>& lattice, const Ray<F>& ray, F end, float softness, float drop,
                               Segment<F>& segment) {
    PathPoint<F>* point = segment.points;
    point->clear = Clearness<F>(point->sample.distance, softness).value;
    point->light = select(both(segment.live, segment.fresh), segment.light * point->clear, segment.light);
    for (segment.count = 1; segment.count < points_per_segment; ++segment.count) {
        const PathPoint<F>& last = *point;
        const Mask<F> going =
            both(segment.live, last.light > 0.0F, last.along < end, last.sample.distance < softness + 2 * drop);
        if (!any(going)) break;
        ++point;
        const F step = step_for(max(last.sample.distance - softness, F(drop)), last.sample, ray.direction);
        point->along = select(going, min(last.along + step, end), last.along);
        point->cell = voxel_cell(lattice, find_place(lattice, ray.at(point->along)));
        point->sample = read(lattice, point->cell);
        point->clear = Clearness<F>(point->sample.distance, softness).value;
        point->light = select(going, last.light * passing(last.clear, point->clear), last.light);
    }
    return point->light;
}

// Takes a ray through the lattice, a segment at a time. The lattice and the ray must outlive it.
template <class F>
class Walk {
public:
    // The ray is known to be clear up to the distance `start`. `jitter` in [0, 1) moves the points along it.
    GRADINA_INLINE Walk(const LatticeOf<Real<F>>& lattice, const Ray<F>& ray, float start, float softness, F jitter,
                        Mask<F> wanted)
        : lattice_(lattice),
          ray_(ray),
          softness_(softness),
          jitter_(jitter),
          stretch_(inside_box(ray, lattice.extent())) {
        valid = both(wanted, stretch_.from < stretch_.to);
        along_ = min(max(stretch_.from, start), stretch_.to);
    }

    // Fills in the next segment, if any lane has one.
    GRADINA_INLINE bool next(Segment<F>& segment) {
        constexpr float least_light = 0.02F;
        const Mask<F> going = both(valid, light > least_light, along_ < stretch_.to);
        if (count_ == most_segments || !any(going)) return false;
        const float drop = 2 * softness_ / (points_per_segment - 2);
        PathPoint<F>& first = segment.points[0];
        first.along = along_;
        segment.live =
            approach(lattice_, ray_, stretch_.to, softness_ + drop, softness_ + (jitter_ - 0.25F) * drop, going, first);
        if (count_++ == 0) {
            valid = both(valid, either(first.along > along_, first.sample.distance > softness_));
            segment.live = both(segment.live, valid);
        }
        along_ = first.along;
        if (!any(segment.live)) return false;
        segment.light = light;
        segment.fresh = clear_ >= 1.0F;
        light = cross_surface(lattice_, ray_, stretch_.to, softness_, drop, segment);
        const PathPoint<F>& last = segment.points[segment.count - 1];
        along_ = last.along;
        clear_ = select(segment.live, last.clear, clear_);
        return true;
    }

    // The ray has left the lattice in clear space, so what is left of it sees the background.
    [[nodiscard]] GRADINA_INLINE Mask<F> escaped() const { return both(along_ >= stretch_.to, clear_ >= 1.0F); }

    F light = 1.0F;  // the share of the ray that is left
    Mask<F> valid;   // the ray enters the lattice in clear space

private:
    const LatticeOf<Real<F>>& lattice_;
    const Ray<F>& ray_;
    float softness_;
    F jitter_;
    Stretch<F> stretch_;
    F along_;
    F clear_ = 1.0F;
    int count_ = 0;
};

// A whole walk, kept for the way back.
template <class F>
struct Path {
    Segment<F> segments[most_segments];
    int count = 0;
    F light;
    Mask<F> valid;
    Mask<F> escaped;

    GRADINA_INLINE explicit Path(Walk<F> walk) {
        while (count < most_segments && walk.next(segments[count])) ++count;
        light = walk.light;
        valid = walk.valid;
        escaped = walk.escaped();
    }
};

// What the points of a segment show on average, each weighted by the light that it stops.
template <class F>
struct Encounter {
    F weights[points_per_segment];  // the light stopped between two points is shared between them
    F per_total;                    // one over the sum of the weights
    F along;
    Vec3<F> slope;
    Vec3<F> albedo;
    F contrast;

    GRADINA_INLINE explicit Encounter(const Segment<F>& segment) : along(0.0F), slope{}, albedo{}, contrast(0.0F) {
        const PathPoint<F>* points = segment.points;
        weights[0] = segment.light - points[0].light;
        for (int i = 1; i < segment.count; ++i) {
            weights[i] = (points[i - 1].light - points[i].light) * 0.5F;
            weights[i - 1] += weights[i];
        }
        per_total = 1.0F / max(segment.light - points[segment.count - 1].light, 1e-6F);
        for (int i = 0; i < segment.count; ++i) {
            const F share = weights[i] * per_total;
            along += points[i].along * share;
            slope += points[i].sample.slope * share;
            contrast += points[i].sample.contrast * share;
            albedo += points[i].sample.albedo * share;
        }
    }
};

}  // namespace gradina::kernels

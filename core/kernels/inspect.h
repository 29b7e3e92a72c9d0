// Kernels that look at the model without teaching it.
#pragma once

#include "core/kernels/train_rays.h"

namespace gradina::kernels {

// Finds what each tile of each view looks at. Groups are views, items are tiles.
struct Survey {
    Lattice lattice;
    Photos photos;
    // x: the slot that the tile's middle ray first comes near, or -1 if it has nothing to teach. y and z: the height
    // and the distance along the ray at which it does. w: the distance at which it stops: `far` in the background, and
    // 0 if the pixel is masked.
    Quad<float>* findings;
    int items;
    int first_view;

    static constexpr float far = 1e9F;

    template <class F>
    GRADINA_INLINE void run(int group, int first_item) const {
        const int view_index = first_view + group;
        const ViewGeometry& view = photos.views[view_index];
        const Blocks blocks(view, tile_side);
        const Int<F> block = count_from<F>(first_item);
        const Pixel<F> pixel = blocks.centre<F>(block);
        const Ray<F> ray = ray_through(view, pixel);
        const Stretch<F> stretch = inside_box(ray, lattice.extent());
        const Mask<F> enters = both(block < blocks.count(), stretch.from < stretch.to);

        PathPoint<F> point;
        point.along = stretch.from;
        const Mask<F> near = approach(lattice, ray, stretch.to, distance_limit - 0.5F, F(0.0F), enters, point);
        const Mask<F> buried = both(point.along <= stretch.from, point.sample.distance < 0.0F);
        const Vec3<F> position = ray.at(point.along + 2.0F);
        const Int<F> slot = max(find_place(lattice, position).entry, point.cell.corner[0] / brick_quads);
        const F clear_until = select(near, point.along, far);
        const Mask<F> hits = approach(lattice, ray, stretch.to, 0.25F, F(0.0F), near, point);
        const PhotoColour<F> photo = photo_colour(photos, view_index, pixel);
        const Mask<F> usable = either(photo.shown, photo.backdrop);
        store(findings + static_cast<std::ptrdiff_t>(view_index) * items + first_item,
              Quad<F>{select(both(near, !buried, usable), to_real<F>(slot), -1.0F), position.z, clear_until,
                      select(usable, select(either(buried, !hits), F(far), point.along), 0.0F)});
    }
};

// Reads the lattice at the points of other bricks. Groups are those bricks, items are their first points.
struct Resample {
    Lattice lattice;
    const Vec3f* origins;  // of the other bricks, in this lattice
    float spacing;         // of their points, in this lattice's voxels
    Quad<float>* values;   // with distances in their voxels
    int quads_per_brick;

    template <class F>
    GRADINA_INLINE void run(int brick, int first_point) const {
        const Vec3<F> position = origins[brick].as<F>() + offset_in_brick<F>(first_point) * F(spacing);
        const Sample<F> sample = read(lattice, voxel_cell(lattice, find_place(lattice, position)));
        store(values + static_cast<std::ptrdiff_t>(brick) * quads_per_brick + first_point,
              Quad<F>{sample.albedo.x, sample.albedo.y, sample.albedo.z,
                      clamp(sample.distance * (1 / spacing), -distance_limit, distance_limit)});
    }
};

// Draws the model. One group, whose items are pixels: colour times coverage in xyz, coverage in w.
struct Render {
    Lattice lattice;
    const float* shared;
    ViewGeometry view;
    float softness;
    float gloss;
    Quad<float>* pixels;

    template <class F>
    GRADINA_INLINE void run(int /*group*/, int first_pixel) const {
        const Ray<F> ray = ray_through(view, Blocks(view, 1).centre<F>(count_from<F>(first_pixel)));
        Walk<F> walk(lattice, ray, 0.0F, softness, F(0.5F), Mask<F>(true));
        Vec3<F> colour{};
        for (Segment<F> segment; walk.next(segment);) {
            const F stopped = segment.light - segment.points[segment.count - 1].light;
            colour += colour_of(lattice, shared, gloss, view, ray, segment) * stopped;
        }
        store(pixels + first_pixel, Quad<F>{colour.x, colour.y, colour.z, 1.0F - walk.light});
    }
};

// The lit colour of each point of some bricks, as seen head-on. Groups are bricks, items are their points.
struct LightPoints {
    Lattice lattice;
    const float* shared;
    const Vec3i* positions;
    ViewGeometry view;  // only its lighting frame is used
    float gloss;
    int* colours;  // RGBA bytes

    template <class F>
    GRADINA_INLINE void run(int brick, int first_point) const {
        const Vec3<F> position = brick_origin<F>(positions[brick]) + offset_in_brick<F>(first_point);
        Segment<F> segment;
        segment.count = 1;
        segment.light = 1.0F;
        PathPoint<F>& point = segment.points[0];
        point.along = point.light = 0.0F;
        point.sample = read(lattice, voxel_cell(lattice, find_place(lattice, position)));
        Vec3<F> colour = point.sample.albedo;
        if (any(abs(point.sample.distance) < 2.0F)) {
            const Vec3<F>& slope = point.sample.slope;
            const Ray<F> ray{position, -slope / sqrt(dot(slope, slope) + 1e-4F)};
            colour = colour_of(lattice, shared, gloss, view, ray, segment);
        }
        Int<F> bytes = -(1 << 24);
        GRADINA_UNROLL
        for (int k = 0; k < 3; ++k) bytes += to_int(clamp(colour[k], 0.0F, 1.0F) * 255.0F + 0.5F) * (1 << (8 * k));
        store(colours + static_cast<std::ptrdiff_t>(brick) * brick_points + first_point, bytes);
    }
};

}  // namespace gradina::kernels

// The training kernel: draws a tile of pixels, traces their rays, and adds the gradient of their loss to a sink.
//
// A sink is the back end's way to sum gradients. It has
//   add_to_lattice(quad index, quad, mask)        add_to_shared_quad(quad index, quad, mask)
//   add_to_shared(index, value), which sums over a tile's lanes, and whatever its Products need.
#pragma once

#include "core/kernels/patch_loss.h"
#include "core/kernels/see_through.h"

namespace gradina::kernels {

constexpr int tiles_per_warp = warp / bundle;  // they take the same branches

// One tile in this many is enough to teach the few shared parameters, and for the terms that cost the most.
constexpr int tiles_per_shared_lesson = 4;
constexpr int tiles_per_look_behind = 4;
constexpr int tiles_per_patch = 2;

struct Tile {
    int view;
    int block;  // of Blocks(view, tile_side)
    int start;  // the distance up to which its rays are in clear space
};

// Each view's picture of what lies outside the lattice.
struct Backdrops {
    static constexpr int side = 96;
    const Quad<float>* pixels;
};

// A compact part of the surface, and what one step does there. Sections of a step share no brick.
struct Section {
    int first_owned, end_owned;  // slots
    int first_due, end_due;      // the owned slots that this step updates
    int first_tile, end_tile;    // the stretch of the tile list to draw from, evenly
    int draws;                   // a multiple of tiles_per_warp
};

template <class S>
struct TrainRaysOf {
    LatticeOf<S> lattice;
    const S* shared;
    Photos photos;
    Backdrops backdrops;
    const Tile* tiles;  // in the order of the bricks that they look at
    const Source* sources;
    TileDepths depths;
    LossSettings settings;
    PatchSettings patches;
    float lumps;  // the weight of looking behind
    unsigned seed;

    [[nodiscard]] GRADINA_INLINE int dice_for(const Section& section, int draw) const {
        return scramble(section.first_tile + draw * 7919, seed);
    }

    [[nodiscard]] GRADINA_INLINE Tile drawn_tile(const Section& section, int draw) const {
        const long long ticket = draw * 4096LL + (dice_for(section, draw) & 4095);
        return tiles[section.first_tile + ticket * (section.end_tile - section.first_tile) / (section.draws * 4096LL)];
    }

    template <class F, class Sink>
    GRADINA_INLINE void run(const Section& section, int draw, int first_ray, Sink& sink) const {
        const int dice = dice_for(section, draw);
        const Tile tile = drawn_tile(section, draw);
        const ViewGeometry& view = photos.views[tile.view];
        const Pixel<float> centre = Blocks(view, tile_side).centre<float>(tile.block);
        const Int<F> ray = count_from<F>(first_ray);
        const Pixel<F> pixel{to_real<F>((ray & 3) * 2 + (dice >> 12 & 1)) + (centre.u - 3.5F),
                             to_real<F>((ray >> 2) * 2 + (dice >> 13 & 1)) + (centre.v - 3.5F)};
        descend(tile, pixel, random_fraction<F>(ray, dice), dice_for(section, draw - draw % tiles_per_warp) >> 14,
                sink);
    }

    template <class F, class Sink>
    GRADINA_INLINE void descend(const Tile& tile, const Pixel<F>& pixel, F jitter, int dice, Sink& sink) const {
        const int view_index = tile.view;
        const bool to_shared = dice % tiles_per_shared_lesson == 0;
        const ViewGeometry& view = photos.views[view_index];
        const PhotoColour<F> photo = photo_colour(photos, view_index, pixel);
        const Ray<F> ray = ray_through(view, pixel);
        const F radius2 = radius_squared(view, pixel);
        const F vignette = (radius2 * shared[offset::vignette + 1] + shared[offset::vignette]) * radius2 + 1.0F;
        const S* of_view = shared + offset::of_view(view_index);
        const Observation<F> seen{refined(ray, view, of_view), photo.colour,
                                  three_from<F>(of_view + offset::exposure) + Vec3<F>{vignette, vignette, vignette},
                                  background(view_index, pixel), photo.backdrop};
        const Path<F> path(Walk<F>(lattice, seen.ray, static_cast<float>(tile.start), settings.softness, jitter,
                                   either(photo.shown, photo.backdrop)));
        RayLoss<F, Sink> loss(lattice, shared, settings, view, seen, to_shared, sink);
        F pull = 0.0F;
        if (path.count > 0 && patches.weight > 0 && (dice >> 2) % tiles_per_patch == 0) {
            pull =
                patch_pull(photos, sources, depths, patches, view_index, pixel, seen.ray, path.segments[0], dice >> 6) *
                static_cast<float>(tiles_per_patch);
        }
        if (path.count > 0 && lumps > 0 && (dice >> 1) % tiles_per_look_behind == 1) {
            pull +=
                see_through(lattice, shared, settings, view, seen, path.segments[0]) * (lumps * tiles_per_look_behind);
        }
        const F error = loss.descend(path, pull);
        if (!to_shared) return;

        const ViewGradient<F>& by = loss.by_view();
        const Vec3<F> by_turn = cross(ray.direction, by.direction);
        const int first = offset::of_view(view_index);
        for (int k = 0; k < 3; ++k) {
            sink.add_to_shared(first + offset::exposure + k, by.gain[k]);
            sink.add_to_shared(first + offset::turn + k, by_turn[k]);
            sink.add_to_shared(first + offset::shift + k, by.origin[k] * view.reach);
        }
        const F by_vignette = (by.gain.x + by.gain.y + by.gain.z) * radius2;
        sink.add_to_shared(offset::vignette, by_vignette);
        sink.add_to_shared(offset::vignette + 1, by_vignette * radius2);
        sink.add_to_shared(offset::loss, error);
        sink.add_to_shared(offset::loss + 1, select(path.valid, F(1.0F), 0.0F));
    }

    // 1 in the picture's corners.
    template <class F>
    GRADINA_INLINE static F radius_squared(const ViewGeometry& view, const Pixel<F>& pixel) {
        return (square(pixel.u - view.cx) + square(pixel.v - view.cy)) *
               (4.0F / static_cast<float>(view.width * view.width + view.height * view.height));
    }

    template <class F>
    [[nodiscard]] GRADINA_INLINE Vec3<F> background(int view_index, const Pixel<F>& pixel) const {
        constexpr int side = Backdrops::side;
        const ViewGeometry& view = photos.views[view_index];
        const Square<F> square(pixel.u * (side / static_cast<float>(view.width)) - 0.5F,
                               pixel.v * (side / static_cast<float>(view.height)) - 0.5F, side, side);
        const Quad<float>* picture = backdrops.pixels + view_index * side * side;
        return square.blend(gather(picture, square.first).xyz().template as<F>(),
                            gather(picture + 1, square.first).xyz().template as<F>(),
                            gather(picture + side, square.first).xyz().template as<F>(),
                            gather(picture + side + 1, square.first).xyz().template as<F>());
    }
};
using TrainRays = TrainRaysOf<float>;

}  // namespace gradina::kernels

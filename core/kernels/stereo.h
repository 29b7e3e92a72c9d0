// PatchMatch stereo (Bleyer et al. 2011) and the fusion of its depth maps into a first surface.
// A depth map has a quad per block of pixels: a Plane in xyz, and its mismatch in w.
#pragma once

#include "core/kernels/patch.h"

namespace gradina::kernels {

constexpr int stereo_block = 2;
constexpr float stereo_spacing = 1.5F;  // of a patch's points, in pixels
constexpr float no_match = 2;
constexpr float glaring_match = 1.9F;  // too doubtful to clear the space before it, but it hides what is behind

struct DepthMaps {
    Quad<float>* planes;
    int blocks_per_view;

    [[nodiscard]] GRADINA_INLINE Quad<float>* of(int view) const {
        return planes + static_cast<std::ptrdiff_t>(view) * blocks_per_view;
    }
};

// The plane that a depth map holds nearest to a pixel, carried over to that pixel.
template <class F>
GRADINA_INLINE Quad<F> plane_near(const Quad<float>* map, const Blocks& blocks, const Pixel<F>& near,
                                  const Pixel<F>& pixel) {
    const Int<F> block = blocks.holding(near);
    const Pixel<F> centre = blocks.centre<F>(block);
    Quad<F> plane = gather(map, block);
    plane.x += plane.y * (pixel.u - centre.u) + plane.z * (pixel.v - centre.v);
    return plane;
}

// One round of PatchMatch. Groups are views from `first_view` on, items are blocks.
struct MatchPlanes {
    Photos photos;
    const Source* sources;
    Vec3f extent;  // of the lattice: rays that miss it are left out
    DepthMaps before;
    DepthMaps after;
    int first_view;
    int round;

    static constexpr float settled = 0.12F;  // after two rounds, bundles that all match this well are left alone
    static constexpr float lone = 0.12F;     // added to the mismatch of a plane that only one source bears out

    template <class F>
    GRADINA_INLINE void run(int group, int first_item) const {
        const int view_index = first_view + group;
        const ViewGeometry& view = photos.views[view_index];
        const Blocks blocks(view, stereo_block);
        const Int<F> block = count_from<F>(first_item);
        const Pixel<F> pixel = blocks.centre<F>(block);
        const Stretch<F> stretch = inside_box(ray_through(view, pixel), extent);
        const Mask<F> wanted = both(stretch.from < stretch.to, photo_colour(photos, view_index, pixel).shown);
        Search<F> search{*this, view_index, gather(before.of(view_index), block)};
        if (any(both(wanted, search.best.w > (round < 2 ? 0 : settled)))) {
            const Patch<F> patch(photos, view_index, pixel, stereo_spacing);
            const F per_depth = length(unproject(view, pixel));
            search.nearest = per_depth / max(stretch.from, F(0.1F * view.reach));
            search.farthest_inside = per_depth / max(stretch.to, F(0.2F * view.reach));
            for (int attempt = round == 0 ? 4 : 0; attempt < 7; ++attempt) {
                const unsigned seed = ((view_index * 64 + round) * 8 + attempt) * 4;
                search.consider(patch, attempt < 4 ? best_neighbour(view_index, pixel, attempt)
                                                   : search.guess(pixel, block, seed, round == 0 ? 0 : attempt - 4));
            }
        }
        search.best.w = select(wanted, search.best.w, no_match);
        store(after.of(view_index) + first_item, search.best);
    }

    // The best of three planes at growing distances in one of four directions.
    template <class F>
    [[nodiscard]] GRADINA_INLINE Plane<F> best_neighbour(int view_index, const Pixel<F>& pixel, int direction) const {
        const Blocks blocks(photos.views[view_index], stereo_block);
        Quad<F> best{0.0F, 0.0F, 0.0F, 1e9F};
        for (int distance = 1; distance < 16; distance = 3 * distance + (round & 1)) {
            const auto step = static_cast<float>(((direction & 1) != 0 ? distance : -distance) * stereo_block);
            const Pixel<F> near{pixel.u + (direction < 2 ? step : 0.0F), pixel.v + (direction < 2 ? 0.0F : step)};
            const Quad<F> plane = plane_near(before.of(view_index), blocks, near, pixel);
            best = select(plane.w < best.w, plane, best);
        }
        return {best.x, best.y, best.z};
    }

    template <class F>
    struct Search {
        const MatchPlanes& kernel;
        int view_index;
        Quad<F> best;
        F nearest{};  // inverse depths
        F farthest_inside{};

        // A plane is as good as its two best sources: the others may be blocked.
        GRADINA_INLINE void consider(const Patch<F>& patch, const Plane<F>& plane) {
            F first = no_match;
            F second = no_match;
            for (int k = 0; k < sources_per_view; ++k) {
                const F mismatch =
                    patch.mismatch(kernel.photos, kernel.sources[view_index * sources_per_view + k], plane);
                second = min(second, max(first, mismatch));
                first = min(first, mismatch);
            }
            const F mismatch = min((first + second) * 0.5F, first + lone);
            const Mask<F> better =
                both(mismatch < best.w, plane.inverse_depth > 0.0F, plane.inverse_depth < nearest * 1.5F);
            best = select(better, Quad<F>{plane.inverse_depth, plane.by_u, plane.by_v, mismatch}, best);
        }

        // Kind 0 is a fresh plane, half of them inside the lattice. Kinds 1 and 2 nudge the best, by more and by less.
        [[nodiscard]] GRADINA_INLINE Plane<F> guess(const Pixel<F>& pixel, Int<F> block, unsigned seed,
                                                    int kind) const {
            const ViewGeometry& view = kernel.photos.views[view_index];
            const F a = random_fraction<F>(block, seed) * 2.0F - 1.0F;
            const F b = random_fraction<F>(block, seed + 1) * 2.0F - 1.0F;
            const F c = random_fraction<F>(block, seed + 2) * 2.0F - 1.0F;
            const float per_focal = 1 / view.fx;
            if (kind == 0) {
                const F q = select(a < 0.0F, -a * farthest_inside, mix(farthest_inside, nearest, a));
                // One in four is level, like the ground or a ceiling, which is seen too flatly to be found by chance.
                const Vec3<F> up = (view.camera_from_lattice * Vec3f{0, 0, 1}).as<F>();
                const F rise = dot(up, unproject(view, pixel));
                const F per_height = q * per_focal / select(rise < 0.0F, min(rise, -0.1F), max(rise, 0.1F));
                const Mask<F> level = random_fraction<F>(block, seed + 3) < 0.25F;
                return {q, select(level, up.x * per_height, b * q * per_focal),
                        select(level, up.y * per_height, c * q * per_focal)};
            }
            const float size = (kind == 1 ? 1.0F : 0.25F) * per_focal;
            return {best.x + a * (size * 4 / view.reach), best.y + b * best.x * size, best.z + c * best.x * size};
        }
    };
};

// Keeps the planes that other views' depth maps agree with. Groups are views, items are blocks.
struct ConfirmPlanes {
    Photos photos;
    const Source* sources;
    DepthMaps before;
    DepthMaps after;

    static constexpr float worst_mismatch = 0.5F;
    static constexpr float worst_lone_mismatch = 0.35F;  // where only one other map agrees
    static constexpr float tolerance = 0.7F;             // in pixels

    template <class F>
    GRADINA_INLINE void run(int view_index, int first_item) const {
        const Int<F> block = count_from<F>(first_item);
        const Pixel<F> pixel = Blocks(photos.views[view_index], stereo_block).centre<F>(block);
        Quad<F> plane = gather(before.of(view_index), block);
        F agreeing = 0.0F;
        for (int k = 0; k < sources_per_view; ++k) {
            const Source& source = sources[view_index * sources_per_view + k];
            const ViewGeometry& other = photos.views[source.view];
            const Vec3<F> epipole = source.epipole.as<F>();
            const Vec3<F> point = source.at_infinity.as<F>() * Vec3<F>{pixel.u, pixel.v, 1.0F} + epipole * plane.x;
            const F per_z = 1.0F / max(point.z, 1e-6F);
            const Pixel<F> there{point.x * per_z, point.y * per_z};
            const Quad<F> theirs = plane_near(before.of(source.view), Blocks(other, stereo_block), there, there);
            const F baseline = sqrt(square(epipole.x - there.u * epipole.z) + square(epipole.y - there.v * epipole.z));
            const Mask<F> agrees = both(abs(theirs.x - plane.x * per_z) * baseline < tolerance,
                                        theirs.w < worst_mismatch, frames(other, there));
            agreeing += select(agrees, F(1.0F), 0.0F);
        }
        const Mask<F> kept =
            both(agreeing >= 1.0F, plane.w < select(agreeing >= 2.0F, F(worst_mismatch), worst_lone_mismatch));
        if (any(kept)) {
            const Patch<F> patch(photos, view_index, pixel, stereo_spacing);
            plane.w = select(patch.holds_glare(photos.views[view_index]), F(glaring_match), plane.w);
        }
        plane.w = select(kept, plane.w, no_match);
        store(after.of(view_index) + first_item, plane);
    }
};

// Sums the depth maps' truncated distances (Curless and Levoy 1996). Groups are the lattice's rows, y fastest, and
// items their points.
struct FuseDepths {
    Photos photos;
    int view_count;
    DepthMaps maps;
    int row_length;
    int rows_per_slice;
    int first_slice;
    // x: the weighted sum of distances. y: that of the weights. z and w: how many views have the point behind a match,
    // and behind a pixel with none.
    Quad<float>* votes;

    static constexpr float truncation = 2.5F;
    static constexpr float sure = 0.15F;  // the mismatch that halves a vote

    template <class F>
    GRADINA_INLINE void run(int row, int first_point) const {
        const int slice = first_slice + row / rows_per_slice;
        const Vec3<F> position{to_real<F>(count_from<F>(first_point)), static_cast<float>(row % rows_per_slice),
                               static_cast<float>(slice)};
        F sum = 0.0F;
        F total = 0.0F;
        F hidden = 0.0F;
        F unmatched = 0.0F;
        for (int view_index = 0; view_index < view_count; ++view_index) {
            const ViewGeometry& view = photos.views[view_index];
            const Vec3<F> point = to_camera(view, position);
            const Pixel<F> pixel = project(view, point);
            const Mask<F> framed = both(frames(view, pixel), point.z > 0.0F);
            if (!any(framed)) continue;
            const Quad<F> plane = plane_near(maps.of(view_index), Blocks(view, stereo_block), pixel, pixel);
            const Mask<F> known = both(framed, plane.w < no_match);
            // The plane is the set of points with dot(normal, point) = 1.
            const Vec3<F> normal{plane.y * view.fx, plane.z * view.fy,
                                 plane.x - plane.y * (pixel.u - view.cx) - plane.z * (pixel.v - view.cy)};
            const F ahead = 1.0F / max(plane.x, 1e-9F) - point.z;
            const F facing = clamp(plane.x / sqrt(dot(normal, normal) + 1e-20F), 0.3F, 1.0F);
            const F distance = ahead * facing;
            const F trust =
                select(distance > truncation, F(0.5F), facing * clamp(1.0F + ahead * (0.7F / truncation), 0.0F, 1.0F));
            const F weight = select(known, trust / (square(plane.w * (1 / sure)) + 1.0F), 0.0F);
            sum += weight * min(distance, truncation);
            total += weight;
            const F ruled_out =
                select(both(photo_colour(photos, view_index, pixel).backdrop, point.z > 0.0F), F(1.0F), 0.0F);
            sum += ruled_out * truncation;
            total += ruled_out;
            unmatched += select(both(framed, plane.w >= glaring_match), F(1.0F), 0.0F);
            hidden += select(both(known, distance < 0.0F), F(1.0F), 0.0F);
        }
        store(votes + static_cast<std::ptrdiff_t>(row) * row_length + first_point,
              Quad<F>{sum, total, hidden, unmatched});
    }
};

}  // namespace gradina::kernels

// Moves the surface to where patches of different photos correlate (as in Geo-NeuS, Fu et al. 2022). Unlike the colour
// loss it needs no model of the light, and it sees texture that is finer than a voxel.
#pragma once

#include "core/kernels/march.h"
#include "core/kernels/patch.h"

namespace gradina::kernels {

constexpr int patch_sources = 8;  // per view; a ray takes the first two that face its point and see it

// A tile's 16 rays go through every other pixel, so that it covers more surface and a voxel hears from more views.
constexpr int tile_side = 8;

// How far the middle ray of each tile of each view got, when the surface was last surveyed.
struct TileDepths {
    const float* distances;
    int tiles_per_view;

    template <class F>
    [[nodiscard]] GRADINA_INLINE F at(int view_index, const ViewGeometry& view, const Pixel<F>& pixel) const {
        return gather(distances + static_cast<std::ptrdiff_t>(view_index) * tiles_per_view,
                      Blocks(view, tile_side).holding(pixel));
    }
};

struct PatchSettings {
    float weight;
    float reach;      // the loss is differenced over this distance each side of the surface, in voxels
    float tolerance;  // mismatches well above this, from a blocked source or a highlight, pull little
    float slack;      // a point this far behind what a source sees is hidden from it, in voxels
};

// The derivative of the patch loss by an offset of the distance at the ray's first encounter. `dice` picks the sources.
template <class F>
GRADINA_INLINE F patch_pull(const Photos& photos, const Source* sources, const TileDepths& depths,
                            const PatchSettings& settings, int view_index, const Pixel<F>& pixel, const Ray<F>& ray,
                            const Segment<F>& segment, int dice) {
    const Encounter<F> encounter(segment);
    const Vec3<F> normal = encounter.slope / sqrt(dot(encounter.slope, encounter.slope) + 1e-4F);
    const F facing = -dot(normal, ray.direction);
    const Mask<F> solid = both(segment.points[segment.count - 1].light < 0.1F, facing > 0.2F);
    if (!any(solid)) return 0.0F;

    const ViewGeometry& view = photos.views[view_index];
    const Vec3<F> in_camera = view.camera_from_lattice.as<F>() * normal;
    const F per_facing = 1.0F / max(facing, 0.2F);
    const F per_along = 1.0F / max(encounter.along, 1.0F);
    const F tilt = -per_facing * per_along;
    const Plane<F> plane{length(unproject(view, pixel)) * per_along, in_camera.x * tilt * (1 / view.fx),
                         in_camera.y * tilt * (1 / view.fy)};
    const F nudge = plane.inverse_depth * tilt * settings.reach;

    const Patch<F> patch(photos, view_index, pixel, 1);
    const Vec3<F> position = ray.at(encounter.along);
    F wanted = select(both(solid, !patch.holds_glare(view)), F(2.0F), 0.0F);
    F pull = 0.0F;
    for (int k = 0; k < patch_sources && any(wanted > 0.0F); ++k) {
        const Source& source = sources[view_index * patch_sources + (dice + k) % patch_sources];
        const ViewGeometry& other = photos.views[source.view];
        const Vec3<F> to_other = other.centre.as<F>() - position;
        const F range = length(to_other);
        const F squarely = dot(to_other, normal) / range * 3.0F - 0.5F;
        const Pixel<F> there = project(other, to_camera(other, position));
        const Mask<F> taken = both(wanted > 0.0F, squarely > 0.0F, frames(other, there),
                                   range < depths.at(source.view, other, there) + settings.slack);
        if (!any(taken)) continue;
        wanted -= select(taken, F(1.0F), 0.0F);
        const F trust = select(taken, min(squarely, 1.0F), 0.0F);
        for (int side = -1; side <= 1; side += 2) {
            const F mismatch = patch.mismatch(
                photos, source, {plane.inverse_depth + nudge * static_cast<float>(side), plane.by_u, plane.by_v});
            pull -= trust * (side * square(settings.tolerance)) /
                    (square(settings.tolerance) + mismatch * (mismatch + settings.tolerance));
        }
    }
    return pull * (settings.weight / (2 * settings.reach));
}

}  // namespace gradina::kernels

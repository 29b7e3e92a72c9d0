// Finds the ground in an extracted surface, and cuts it away.
#pragma once

#include "core/mesh/mesh.h"
#include "core/scene/scene.h"

namespace gradina {

struct Ground {
    Vec3d up{0, 0, 1};  // unit length
    double level = 0;   // dot(up, p) for any point p on it
    double relief = 0;  // how far its bumps rise above that

    [[nodiscard]] double height_of(const Vec3f& point) const { return dot(up, point.as<double>()) - level; }

    // Whether a point is where `cut_above` cuts.
    [[nodiscard]] bool is_on_cut(const Vec3f& point) const { return std::abs(height_of(point) - relief) < relief / 10; }
};

// The plane that most of the level surface near `region.ground` lies in, or that guess itself if there is little such
// surface. The region must have a ground, and the mesh normals.
Ground fit_ground(const Mesh& mesh, const Region& region, float voxel);

// The same ground, lowered as far as the subject's foot goes on down clear of it: a subject on cloth or in grass stands
// below the bumps round it. The mesh needs normals.
Ground lowered_to_foot(const Ground& ground, const Mesh& mesh, const Region& region, float voxel);

// What lies above the ground's bumps. Faces are split, so the new rims lie in the plane at that height.
Mesh cut_above(Mesh mesh, const Ground& ground, float voxel);

}  // namespace gradina

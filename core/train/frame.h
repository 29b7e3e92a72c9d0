// Where a level's lattice lies in the region, and how large each view sees it.
#pragma once

#include <vector>

#include "core/kernels/view.h"
#include "core/scene/scene.h"

namespace gradina {

// The lattice is centred on the region and covers it.
struct LatticeFrame {
    float voxel = 0;  // in world units
    Vec3i bricks{};

    static LatticeFrame covering(const Region& region, double voxel);

    [[nodiscard]] Vec3f extent() const { return kernels::Lattice{bricks}.extent(); }
    // Of the first lattice point, in the region's frame.
    [[nodiscard]] Vec3d origin() const { return extent().as<double>() * (-0.5 * voxel); }
};

// Each view's typical distance to what it sees of the region, in world units.
std::vector<double> view_reaches(const Scene& scene);

// The width that a pixel of the median view covers at the subject, in world units.
double pixel_footprint(const Scene& scene);

// `camera` is in the region's frame, and `reach` in world units.
kernels::ViewGeometry view_geometry(const Camera& camera, double reach, const LatticeFrame& frame, SceneKind kind);

}  // namespace gradina

// A trained surface as plain arrays on the host: what training hands to meshing.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/math/vec.h"
#include "core/scene/image.h"

namespace gradina {

// Signed distances on a lattice, stored only in bricks near the surface. Lattice point (i, j, k) is at
// origin + voxel * (i, j, k) in the region's frame. A cell whose corners are not all stored holds no surface.
struct SurfaceField {
    static constexpr int side = 8;
    static constexpr int points_per_brick = side * side * side;

    // Holds the lattice points from side * position on, at index x + side * (y + side * z).
    struct Brick {
        Vec3i position;                                // not negative
        std::array<float, points_per_brick> distance;  // in voxels; negative inside
        std::array<Rgba, points_per_brick> colour;     // set within two voxels of the surface
    };

    Vec3f origin{};
    float voxel = 0;
    std::vector<Brick> bricks;
};

}  // namespace gradina

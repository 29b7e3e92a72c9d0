// What perfect training would make of a synthetic scene.
#pragma once

#include <algorithm>

#include "tools/synthetic/scene.h"

namespace gradina {

// The shape with the ground that it stands on, in the region's frame.
inline synthetic::Solid solid_of(synthetic::Shape shape, const Region& region) {
    return [shape, region](const Vec3f& p) {
        return std::min(synthetic::distance_in_region(shape, region, p), p.z - static_cast<float>(*region.ground));
    };
}

inline SurfaceField field_of(const synthetic::Solid& solid, const Region& region, float voxel) {
    return synthetic::sample_field(solid, region.half_size.as<float>(), voxel);
}

}  // namespace gradina

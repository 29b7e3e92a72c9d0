// Solved captures of the known shapes, with exact cameras, for tests and benchmarks.
#pragma once

#include "core/scene/scene.h"
#include "tools/synthetic/shapes.h"

namespace gradina::synthetic {

struct Shoot {
    Shape shape = Shape::figure;
    int views = 24;
    int width = 160;
    int height = 120;
    int samples = 2;  // rays per pixel
};

// The camera at `turn`, from 0 to 1, of one walk round the shape, rising and falling on the way.
Camera orbit_camera(const Shoot& shoot, double turn);

// Its region is turned and moved from the world, so that a mix-up of the two frames shows.
Scene make_scene(const Shoot& shoot = {});

// `distance` for a point in the region's frame, where meshes and fields are.
float distance_in_region(Shape shape, const Region& region, const Vec3f& point);

// The width that a pixel covers at the shape, in world units.
double pixel_size(const Shoot& shoot);

}  // namespace gradina::synthetic

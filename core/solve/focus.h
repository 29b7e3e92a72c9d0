// What the way that the cameras were held says about the scene.
#pragma once

#include <vector>

#include "core/scene/scene.h"

namespace gradina {

struct Focus {
    Vec3d point{};        // what the cameras aim at
    double distance = 0;  // the median, from the cameras
};

// The points of the surface decide only where the cameras' axes hardly meet. There need be none.
Focus find_focus(const Scene& scene, const std::vector<Vec3d>& surface);

// The share of the views that have the point in their picture.
double framed_share(const Scene& scene, const Vec3d& point);

struct Upward {
    Vec3d direction{};
    bool agreed = false;  // nearly all the pictures have it at their top
};

// People hold a camera level: one axis of its picture is horizontal, also when the photos are sideways.
Upward up_of_cameras(const Scene& scene);

}  // namespace gradina

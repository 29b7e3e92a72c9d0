// The plane that a subject stands or hangs on, or a room's floor.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/scene/scene.h"

namespace gradina {

struct Plane {
    Vec3d point{};
    Vec3d normal{};  // of unit length, towards the cameras

    [[nodiscard]] double height(const Vec3d& other) const { return dot(other - point, normal); }
};

// The plane, of those that `allowed` accepts, on which most of the points lie to within `tolerance`, with the cameras
// before it and next to nothing behind it. It is then fitted closely to the scene's tie points.
std::optional<Plane> find_support(const Scene& scene, const std::vector<Vec3d>& points, double tolerance,
                                  const std::function<bool(const Plane&)>& allowed);

}  // namespace gradina

// A rough cloud of the surfaces in view. Tie points would not do for the region: they miss plain and thin parts.
#pragma once

#include <filesystem>
#include <vector>

#include "core/base/progress.h"
#include "core/scene/scene.h"

namespace gradina {

// World points, as dense as the views see them, on which several coarse depth maps agree. `folder` holds the views.
// Throws an Error if the views show no common surface.
std::vector<Vec3d> sketch_surface(const std::filesystem::path& folder, const Scene& scene, const Progress& progress);

}  // namespace gradina

// Tells the subject from its surroundings.
#pragma once

#include <vector>

#include "core/solve/focus.h"

namespace gradina {

// Of points that stand clear of the support, the connected lumps that the cameras keep in frame. May be empty.
std::vector<Vec3d> pick_subject(const Scene& scene, const std::vector<Vec3d>& points, const Focus& focus);

}  // namespace gradina

// The kind of scene, and the box to reconstruct, from the cameras and a rough cloud of the surface in the world frame.
#pragma once

#include <vector>

#include "core/scene/scene.h"

namespace gradina {

// An object, a room or a site. A turntable shows only in the frames.
SceneKind detect_kind(const Scene& scene, const std::vector<Vec3d>& surface);

// For the scene's kind: round the subject, or round all of the room or site.
Region find_region(const Scene& scene, const std::vector<Vec3d>& surface);

}  // namespace gradina

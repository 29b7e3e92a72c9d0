#pragma once

#include <filesystem>

#include "core/math/similarity.h"
#include "core/scene/scene.h"

namespace gradina {

// The scene's cameras and tie points in a mesh's frame, as a COLMAP text model: cameras.txt, images.txt and
// points3D.txt in a folder, which is made if need be. The lenses are those of the views, so without distortion.
void write_colmap_model(const std::filesystem::path& folder, const Scene& scene, const Similarity& mesh_from_world);

}  // namespace gradina

// Baking onto a mesh that an artist has remade from an export, with UVs of their own.
#pragma once

#include <filesystem>

#include "core/mesh/asset.h"

namespace gradina {

// All the meshes of a GLB, OBJ, FBX or PLY file as one, in triangles and in the file's frame, with normals and UVs. It
// is quick, so call it before any long work. Throws an Error if the file is unreadable or has no UVs from 0 to 1.
Mesh read_mesh_with_uvs(const std::filesystem::path& path);

// Like `build_asset`, but with `remade` in place of the simplified mesh and its atlas; the options' face budget and
// levels of detail are not used. `remade` may be in the frame of any export of this surface with the options' true size
// and ground, which is told from its bounding box. Throws an Error if it fits none.
Asset bake_onto(Mesh remade, const SurfaceField& field, const Scene& scene, const ExportOptions& options,
                const Progress& progress);

}  // namespace gradina

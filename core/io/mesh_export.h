// From an asset to a mesh file.
#pragma once

#include <cstddef>
#include <filesystem>

#include "core/math/similarity.h"
#include "core/mesh/asset.h"
#include "core/scene/scene.h"

namespace gradina {

struct ExportResult {
    std::size_t faces = 0;
    Similarity mesh_from_world;  // to the coordinates in the file; never mirrors
};

// Throws now the Error that exporting would throw for an unknown extension, an unwritable place or a bad option.
void check_export(const std::filesystem::path& path, const ExportOptions& options);

// The options without a texture, if the file's format could not hold one.
ExportOptions options_for(const std::filesystem::path& path, ExportOptions options);

// The extension picks the format, and every file is written atomically. Levels of detail go beside the file, as
// NAME_LOD1 and so on. Of the options, only the frame, the preset and the true size are used.
ExportResult write_asset(const Asset& asset, const Region& region, const std::filesystem::path& path,
                         const ExportOptions& options);

// The same camera with the mesh's frame as its world.
Camera in_mesh_frame(const Camera& camera, const Similarity& mesh_from_world);

}  // namespace gradina

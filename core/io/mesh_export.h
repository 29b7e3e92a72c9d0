// From a trained surface to a mesh file, in one call.
#pragma once

#include <cstddef>
#include <filesystem>

#include "core/base/progress.h"
#include "core/math/similarity.h"
#include "core/mesh/options.h"
#include "core/scene/scene.h"
#include "core/scene/surface_field.h"

namespace gradina {

struct ExportResult {
    std::size_t faces = 0;
    Similarity mesh_from_world;  // to the coordinates in the file; never mirrors
};

// Throws now the Error that exporting would throw for an unknown extension, an unwritable place or a bad option.
void check_export(const std::filesystem::path& path, const ExportOptions& options);

// The extension picks the format. Every file is written atomically. Give the scene the cameras that training refined.
ExportResult export_asset(const SurfaceField& field, const Scene& scene, const std::filesystem::path& path,
                          const ExportOptions& options, const Progress& progress);

// The same camera with the mesh's frame as its world.
Camera in_mesh_frame(const Camera& camera, const Similarity& mesh_from_world);

}  // namespace gradina

// The finished asset, before it is put into a file's frame and format.
#pragma once

#include "core/base/progress.h"
#include "core/mesh/mesh.h"
#include "core/mesh/options.h"
#include "core/scene/scene.h"
#include "core/scene/surface_field.h"

namespace gradina {

// A mesh in the region's frame, with normals and vertex colours. If it has maps, it has UVs and tangents too.
struct Model {
    Mesh mesh;
    Image colour;
    Image normal;     // in MikkTSpace's tangent space; green points along v
    Image occlusion;  // grey and linear; white is open

    [[nodiscard]] bool textured() const { return !colour.pixels.empty(); }
};

struct Asset {
    Model model;
    std::vector<Model> detail_levels;  // ever coarser
    Rigid upright_from_region;         // z is up, and the origin is under the middle of the base
    Vec3f size{};                      // of the full surface's box in the upright frame, in world units
};

// The options' frame, preset and true size play no part until the asset is written. Give the scene the cameras that
// training refined. Throws an Error if there is no surface.
Asset build_asset(const SurfaceField& field, const Scene& scene, const ExportOptions& options,
                  const Progress& progress);

}  // namespace gradina

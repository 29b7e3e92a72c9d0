// Mesh formats, and the axes and units that an asset has in each.
#pragma once

#include <filesystem>

#include "core/math/similarity.h"
#include "core/mesh/asset.h"

namespace gradina {

enum class MeshFormat { glb, obj, fbx, ply, stl };

// By the extension, in any case. Throws an Error that lists the formats.
MeshFormat mesh_format_of(const std::filesystem::path& path);

bool holds_textures(MeshFormat format);

constexpr Mat3d y_up_from_z_up{{1, 0, 0}, {0, 0, 1}, {0, -1, 0}};

struct Placement {
    Similarity file_from_region;
    bool z_up = false;  // else y is up
    double units_per_metre = 1;
    bool green_down = false;  // whether the normal map's green points against v, as DirectX has it

    [[nodiscard]] Vec3d point(const Vec3f& position) const { return file_from_region * position.as<double>(); }
    [[nodiscard]] Vec3f direction(const Vec3f& vector) const { return file_from_region.rotation.as<float>() * vector; }

    // Whether the mesh lies so far from the file's origin that floats would blur its detail.
    [[nodiscard]] bool needs_doubles(const Mesh& mesh) const;
};

// For an upright asset of this size. With no true size the longest side is 1 m, or 100 mm for printing.
double metres_per_unit_of(const Vec3f& size, const ExportOptions& options);

// Uses the options' frame, preset and true size.
// A GLB has y up, metres and green up whatever the preset, as its standard says.
Placement placement_of(const Asset& asset, const Region& region, MeshFormat format, const ExportOptions& options);

}  // namespace gradina

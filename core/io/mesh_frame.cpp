#include "core/io/mesh_frame.h"

#include <algorithm>
#include <cctype>

#include "core/base/error.h"

namespace gradina {
namespace {

Placement conventions_of(MeshFormat format, ExportPreset preset) {
    if (format == MeshFormat::glb || preset == ExportPreset::unity) return {};
    if (preset == ExportPreset::unreal) return {.z_up = true, .units_per_metre = 100, .green_down = true};
    if (preset == ExportPreset::print) return {.z_up = true, .units_per_metre = 1000};
    return {.z_up = format == MeshFormat::ply || format == MeshFormat::stl};  // what Blender's importers assume
}

}  // namespace

MeshFormat mesh_format_of(const std::filesystem::path& path) {
    constexpr std::array<std::string_view, 5> extensions{".glb", ".obj", ".fbx", ".ply", ".stl"};
    std::string extension = path.extension().string();
    std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
    const auto* found = std::ranges::find(extensions, extension);
    if (found == extensions.end()) {
        throw Error("Cannot tell the format of \"{}\": end its name in .glb, .obj, .fbx, .ply or .stl.", path.string());
    }
    return static_cast<MeshFormat>(found - extensions.begin());
}

bool holds_textures(MeshFormat format) { return format != MeshFormat::ply && format != MeshFormat::stl; }

bool Placement::needs_doubles(const Mesh& mesh) const {
    const Box box = bounds(mesh.positions);
    return length(point(box.centre())) > 50 * file_from_region.scale * length(box.size());
}

double metres_per_unit_of(const Vec3f& size, const ExportOptions& options) {
    const double usual_metres = options.preset == ExportPreset::print ? 0.1 : 1;
    return options.metres_per_unit.value_or(usual_metres / std::max({size.x, size.y, size.z}));
}

Placement placement_of(const Asset& asset, const Region& region, MeshFormat format, const ExportOptions& options) {
    Placement placement = conventions_of(format, options.preset);
    if (options.frame == ExportFrame::input) {
        placement.file_from_region = as_similarity(inverse(region.region_from_world));
        return placement;
    }
    const Similarity file_from_upright{.rotation = placement.z_up ? Mat3d::identity() : y_up_from_z_up,
                                       .scale = metres_per_unit_of(asset.size, options) * placement.units_per_metre};
    placement.file_from_region = file_from_upright * as_similarity(asset.upright_from_region);
    return placement;
}

}  // namespace gradina

#include "core/io/mesh_export.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/format.h"
#include "core/io/mesh_writers.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;

fs::path path_of_level(fs::path path, std::size_t level) {
    return path.replace_filename(formatted("{}_LOD{}{}", path.stem().string(), level, path.extension().string()));
}

}  // namespace

void check_export(const fs::path& path, const ExportOptions& options) {
    options.check();
    mesh_format_of(path);
    check_writable(path);
}

ExportResult write_asset(const Asset& asset, const Region& region, const fs::path& path, const ExportOptions& options) {
    const MeshFormat format = mesh_format_of(path);
    const Placement placement = placement_of(asset, region, format, options);
    if ((format == MeshFormat::fbx || format == MeshFormat::stl) && placement.needs_doubles(asset.model.mesh)) {
        throw Error(
            "The subject is too far from the input's origin for \"{}\" to hold its detail: export it upright, or as "
            "GLB, OBJ or PLY.",
            path.string());
    }
    constexpr std::array writers{write_glb, write_obj, write_fbx, write_ply, write_stl};
    const auto write = writers.at(static_cast<std::size_t>(format));
    write(path, asset.model, placement);
    for (std::size_t i = 0; i < asset.detail_levels.size(); ++i)
        write(path_of_level(path, i + 1), asset.detail_levels[i], placement);
    return {asset.model.mesh.faces.size(), placement.file_from_region * as_similarity(region.region_from_world)};
}

ExportOptions options_for(const fs::path& path, ExportOptions options) {
    if (!holds_textures(mesh_format_of(path))) options.texture_size = 0;
    return options;
}

Camera in_mesh_frame(const Camera& camera, const Similarity& mesh_from_world) {
    const Mat3d rotation = camera.camera_from_world.rotation * transposed(mesh_from_world.rotation);
    return {camera.lens, {rotation, -(rotation * (mesh_from_world * camera.centre()))}};
}

}  // namespace gradina

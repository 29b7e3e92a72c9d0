// One writer per format, for `write_asset`. Each is atomic, and none writes anything of the capture but its shape and
// colours.
#pragma once

#include <bit>
#include <ostream>
#include <string>

#include "core/io/mesh_frame.h"

namespace gradina {

void write_glb(const std::filesystem::path& path, const Model& model, const Placement& placement);
void write_obj(const std::filesystem::path& path, const Model& model, const Placement& placement);
void write_fbx(const std::filesystem::path& path, const Model& model, const Placement& placement);
void write_ply(const std::filesystem::path& path, const Model& model, const Placement& placement);
void write_stl(const std::filesystem::path& path, const Model& model, const Placement& placement);

struct MapFile {
    std::string_view role;
    std::string_view extension;  // "jpg" or "png"
    std::string bytes;
};

// The colour, normal and occlusion maps, in that order, or nothing if the model has none.
std::vector<MapFile> encode_maps(const Model& model, const Placement& placement);

// Writes values as they lie in memory, which is how all these formats want them.
template <class... Values>
void put(std::ostream& out, const Values&... values) {
    static_assert(std::endian::native == std::endian::little);
    (out.write(reinterpret_cast<const char*>(&values), sizeof values), ...);
}

}  // namespace gradina

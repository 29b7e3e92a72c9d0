// Binary PLY and STL, which hold no textures. They are streamed, so a full surface needs no second copy.

#include "core/base/files.h"
#include "core/base/format.h"
#include "core/io/mesh_writers.h"
#include "core/mesh/topology.h"

namespace gradina {

void write_ply(const std::filesystem::path& path, const Model& model, const Placement& placement) {
    const Mesh& mesh = model.mesh;
    const Seams seams = find_seams(mesh);
    const bool wide = placement.needs_doubles(mesh);
    write_atomically(path, [&](std::ostream& out) {
        out << formatted(
            "ply\nformat binary_little_endian 1.0\ncomment Gradina\n"
            "element vertex {0}\nproperty {1} x\nproperty {1} y\nproperty {1} z\n"
            "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uchar alpha\n"
            "element face {2}\nproperty list uchar int vertex_indices\nend_header\n",
            seams.vertex_at.size(), wide ? "double" : "float", mesh.faces.size());
        for (const std::uint32_t vertex : seams.vertex_at) {
            const Vec3d point = placement.point(mesh.positions[vertex]);
            wide ? put(out, point) : put(out, point.as<float>());
            put(out, mesh.colours[vertex]);
        }
        for (const auto& [a, b, c] : mesh.faces) {
            put(out, std::uint8_t{3}, Face{seams.place_of[a], seams.place_of[b], seams.place_of[c]});
        }
    });
}

void write_stl(const std::filesystem::path& path, const Model& model, const Placement& placement) {
    const Mesh& mesh = model.mesh;
    write_atomically(path, [&](std::ostream& out) {
        put(out, std::array<char, 80>{"Gradina"}, static_cast<std::uint32_t>(mesh.faces.size()));
        for (const Face& face : mesh.faces) {
            put(out, placement.direction(unit_or_up(mesh.area_normal(face))));
            for (const std::uint32_t vertex : face) put(out, placement.point(mesh.positions[vertex]).as<float>());
            put(out, std::uint16_t{0});
        }
    });
}

}  // namespace gradina

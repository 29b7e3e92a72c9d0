// Wavefront OBJ, with its MTL and maps beside it. Assimp's exporter would round far-off coordinates to floats.

#include "core/base/files.h"
#include "core/base/format.h"
#include "core/io/mesh_writers.h"
#include "core/mesh/topology.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;

struct File {
    fs::path path;
    std::function<void(std::ostream&)> write;
};

// No file replaces its old self until all are written, so a full disk cannot pair an old mesh with new maps.
void write_together(std::span<const File> files) {
    if (files.empty()) return;
    write_atomically(files.front().path, [&](std::ostream& out) {
        files.front().write(out);
        if (out.flush()) write_together(files.subspan(1));
    });
}

// The file's stem, without the characters that would end a line or start a comment or an option.
std::string name_for(const fs::path& path) {
    std::string name = path.stem().string();
    std::ranges::replace_if(name, [](unsigned char c) { return c < ' ' || c == '#' || c == '\\' || c == '"'; }, '_');
    return name.starts_with('-') || name.starts_with(' ') ? '_' + name : name;
}

void write_vertices(std::ostream& out, const Model& model, const Seams& seams, const Placement& placement) {
    const Mesh& mesh = model.mesh;
    const double size = placement.file_from_region.scale * length(bounds(mesh.positions).size());
    const int decimals = std::max(0, 8 - static_cast<int>(std::ceil(std::log10(size))));
    for (const std::uint32_t vertex : seams.vertex_at) {
        const Vec3d p = placement.point(mesh.positions[vertex]);
        out << formatted("v {1:.{0}f} {2:.{0}f} {3:.{0}f}", decimals, p.x, p.y, p.z);
        if (!model.textured()) {
            const Vec3f colour = as_vector(mesh.colours[vertex]) / 255.0F;
            out << formatted(" {:.3f} {:.3f} {:.3f}", colour.x, colour.y, colour.z);
        }
        out << '\n';
    }
    for (const Vec3f& normal : mesh.normals) {
        const Vec3f n = placement.direction(normal);
        out << formatted("vn {:.4f} {:.4f} {:.4f}\n", n.x, n.y, n.z);
    }
    for (const Uv& uv : mesh.uvs) out << formatted("vt {} {}\n", uv.u, uv.v);
}

void write_geometry(std::ostream& out, const Model& model, const Placement& placement, const std::string& name) {
    const Seams seams = find_seams(model.mesh);
    out << "# Gradina\n";
    if (model.textured()) out << "mtllib " << name << ".mtl\n";
    out << "o " << name << '\n';
    write_vertices(out, model, seams, placement);
    out << (model.textured() ? "usemtl surface\ns 1\n" : "s 1\n");
    for (const Face& face : model.mesh.faces) {
        out << 'f';
        for (const std::uint32_t vertex : face) {
            const std::string own = std::to_string(vertex + 1);
            out << ' ' << std::to_string(seams.place_of[vertex] + 1) << '/' << (model.textured() ? own : "") << '/'
                << own;
        }
        out << '\n';
    }
}

}  // namespace

void write_obj(const fs::path& path, const Model& model, const Placement& placement) {
    const std::string name = name_for(path);
    const std::vector<MapFile> maps = encode_maps(model, placement);
    const auto name_of = [&](const MapFile& map) { return formatted("{}_{}.{}", name, map.role, map.extension); };

    std::vector<File> files{{path, [&](std::ostream& out) { write_geometry(out, model, placement, name); }}};
    for (const MapFile& map : maps) {
        files.push_back({path.parent_path() / name_of(map), [&map](std::ostream& out) { out << map.bytes; }});
    }
    // Not "map_Bump", which some programs read as heights and Blender 3.4 reads as sRGB.
    const auto write_material = [&](std::ostream& out) {
        out << "newmtl surface\nKd 1 1 1\nKs 0.1 0.1 0.1\nNs 20\nillum 2\nmap_Kd " << name_of(maps[0]) << "\nnorm "
            << name_of(maps[1]) << '\n';
    };
    if (model.textured()) files.push_back({path.parent_path() / (name + ".mtl"), write_material});
    write_together(files);
}

}  // namespace gradina

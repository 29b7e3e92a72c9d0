#include "core/io/mesh_cameras.h"

#include "core/base/files.h"
#include "core/base/format.h"
#include "core/io/mesh_export.h"
#include "core/math/quaternion.h"

namespace gradina {

void write_colmap_model(const std::filesystem::path& folder, const Scene& scene, const Similarity& mesh_from_world) {
    std::string cameras = "# CAMERA_ID, MODEL, WIDTH, HEIGHT, FX, FY, CX, CY\n";
    std::string images = "# IMAGE_ID, QW, QX, QY, QZ, TX, TY, TZ, CAMERA_ID, NAME; then an empty line of points\n";
    std::string points = "# POINT3D_ID, X, Y, Z, R, G, B, ERROR\n";
    for (int id = 1; const View& view : scene.views) {
        const auto [lens, pose] = in_mesh_frame(view.camera, mesh_from_world);
        const auto [w, x, y, z] = quaternion_of(pose.rotation);
        const Vec3d& t = pose.translation;
        std::string name = view.name;
        std::ranges::replace_if(name, [](char c) { return c == '\n' || c == '\r'; }, '_');
        cameras += formatted("{} PINHOLE {} {} {} {} {} {}\n", id, lens.width, lens.height, lens.fx, lens.fy, lens.cx,
                             lens.cy);
        images += formatted("{} {} {} {} {} {} {} {} {} {}\n\n", id, w, x, y, z, t.x, t.y, t.z, id, name);
        ++id;
    }
    for (int id = 1; const auto& [position, colour] : scene.points) {
        const Vec3d p = mesh_from_world * position;
        points += formatted("{} {} {} {} {} {} {} 0\n", id++, p.x, p.y, p.z, colour.r, colour.g, colour.b);
    }
    std::error_code ignored;  // the first write reports it
    std::filesystem::create_directories(folder, ignored);
    write_atomically(folder / "cameras.txt", cameras);
    write_atomically(folder / "points3D.txt", points);
    write_atomically(folder / "images.txt", images);
}

}  // namespace gradina

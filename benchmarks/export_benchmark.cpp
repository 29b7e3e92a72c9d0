// export_benchmark [FACES]: times the default export of a rough object whose full surface has about FACES faces.
#include <sys/resource.h>

#include <iostream>

#include "core/base/format.h"
#include "core/base/stopwatch.h"
#include "core/io/mesh_export.h"
#include "core/mesh/topology.h"
#include "tests/support/known_field.h"
#include "tests/support/temp_folder.h"
#include "tools/synthetic/noise.h"

namespace gradina {
namespace {

rusage usage_so_far() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage;
}

double cpu_seconds() {
    const rusage usage = usage_so_far();
    return usage.ru_utime.tv_sec + usage.ru_stime.tv_sec + 1e-6 * (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

double atlas_fill(const Mesh& mesh) {
    double fill = 0;
    for (const Face& face : mesh.faces) {
        const Uv &a = mesh.uvs[face[0]], &b = mesh.uvs[face[1]], &c = mesh.uvs[face[2]];
        fill += ((b.u - a.u) * (c.v - a.v) - (b.v - a.v) * (c.u - a.u)) / 2;
    }
    return fill;
}

// Sixty views of 1280x720. They are enlarged from small ones, as what they show makes no odds to the time.
Scene large_scene() {
    Scene scene = synthetic::make_scene({.views = 60, .width = 320, .height = 180, .samples = 1});
    for (View& view : scene.views) {
        Image large(1280, 720);
        for (int y = 0; y < large.height; ++y) {
            for (int x = 0; x < large.width; ++x) large.at(x, y) = view.image->at(x / 4, y / 4);
        }
        view.camera.lens = view.camera.lens.resized(large.width, large.height);
        view.image = std::make_shared<Image>(std::move(large));
    }
    return scene;
}

void run(double faces) {
    const Scene scene = large_scene();
    const synthetic::Solid smooth = solid_of(synthetic::Shape::figure, scene.region);
    const auto voxel = static_cast<float>(std::sqrt(7 / faces));
    const SurfaceField field = field_of(
        [&](const Vec3f& p) { return 0.8F * smooth(p) + 0.003F * synthetic::noise(p * 25.0F).x; }, scene.region, voxel);

    const TempFolder folder;
    const double cpu_before = cpu_seconds();
    const Stopwatch watch;
    const Asset asset = build_asset(field, scene, {}, {});
    write_asset(asset, scene.region, folder / "asset.glb", {});
    const Mesh& mesh = asset.model.mesh;
    std::cout << formatted(
        "{} bricks: {:.1f} s, {:.1f} CPU s, peak {:.2f} GB; {} faces, {} charts, {:.0f}% of the atlas\n",
        field.bricks.size(), watch.seconds(), cpu_seconds() - cpu_before, usage_so_far().ru_maxrss / 1e6,
        mesh.faces.size(), connected_pieces(mesh.positions.size(), mesh.faces).count, 100 * atlas_fill(mesh));
}

}  // namespace
}  // namespace gradina

int main(int argc, char** argv) {
    try {
        gradina::run(argc > 1 ? std::stod(argv[1]) : 1e6);
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}

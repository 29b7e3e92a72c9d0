#include "core/mesh/visibility.h"

#include <unordered_map>

#include "core/mesh/parallel.h"
#include "core/mesh/topology.h"
#include "core/mesh/tracer.h"

namespace gradina {
namespace {

constexpr int sampling_stride = 5;
constexpr int margin_rings = 3;

// The seen vertices, with a margin that also covers those that were not tried.
std::vector<std::uint8_t> seen_vertices(const Mesh& mesh, const Scene& scene, const Progress& progress) {
    const int enough = scene.views.size() > 8 ? 2 : 1;
    const std::vector<int> counts = count_views(mesh, scene, enough, sampling_stride, progress);
    std::vector<std::uint8_t> seen(counts.size());
    std::ranges::transform(counts, seen.begin(), [&](int count) { return count >= enough; });
    for (int ring = 0; ring < margin_rings; ++ring) {
        const std::vector<std::uint8_t> before = seen;
        for (const auto& [a, b, c] : mesh.faces) {
            if ((before[a] | before[b] | before[c]) != 0) seen[a] = seen[b] = seen[c] = 1;
        }
    }
    return seen;
}

struct Patch {
    double area = 0;
    std::vector<Vec3f> rim;  // where it meets seen surface

    // Junk swells beyond its rim. A half ball comes to 0.8 here.
    [[nodiscard]] bool spans_its_rim() const {
        const Vec3f size = bounds(rim).size();
        return area < dot(size, size);
    }
};

}  // namespace

std::vector<int> count_views(const Mesh& mesh, const Scene& scene, int enough, int stride, const Progress& progress) {
    std::vector<Camera> cameras;
    std::vector<Vec3f> eyes;
    for (const View& view : scene.views) {
        cameras.push_back(in_region_frame(view.camera, scene.region));
        eyes.push_back(cameras.back().centre().as<float>());
    }
    const Tracer tracer(mesh);
    const float lift = 2e-4F * length(bounds(mesh.positions).size());
    const auto sees = [&](std::size_t view, std::uint32_t vertex) {
        const Vec3f point = mesh.positions[vertex] + mesh.normals[vertex] * lift;
        if (dot(mesh.normals[vertex], eyes[view] - point) <= 0) return false;
        const Vec3d pixel = cameras[view].project(point.as<double>());
        return cameras[view].lens.frames(pixel) &&
               scene.views[view].image.at(static_cast<int>(pixel.x), static_cast<int>(pixel.y)).a != 0 &&
               !tracer.blocked(point, eyes[view] - point, 1);
    };
    std::vector<int> counts(mesh.positions.size());
    for_each_item((counts.size() + stride - 1) / stride, progress, "Finding what the cameras saw",
                  [&](std::uint32_t i) {
                      int& count = counts[i * stride];
                      for (std::size_t view = 0; view < cameras.size() && count < enough; ++view)
                          count += sees(view, i * stride);
                  });
    return counts;
}

Mesh remove_unseen(Mesh mesh, const Scene& scene, double largest_share, const Progress& progress) {
    compute_normals(mesh);
    const std::vector<std::uint8_t> seen = seen_vertices(mesh, scene, progress);
    mesh.normals = {};

    Groups groups(seen.size());
    for (const Face& face : mesh.faces) {
        for (const std::uint32_t vertex : face) {
            if (seen[vertex] == 0 && seen[after(face, vertex)] == 0) groups.join(vertex, after(face, vertex));
        }
    }
    const auto patch_of = [&](const Face& face) {
        const auto unseen = std::ranges::find(face, 0, [&](std::uint32_t vertex) { return seen[vertex]; });
        return unseen == face.end() ? no_index : groups.find(*unseen);
    };

    std::unordered_map<std::uint32_t, Patch> patches;
    for (const Face& face : mesh.faces) {
        const std::uint32_t number = patch_of(face);
        Patch& patch = patches[number];
        patch.area += mesh.area(face);
        if (number != no_index && (seen[face[0]] | seen[face[1]] | seen[face[2]]) != 0)
            patch.rim.push_back(mesh.centre(face));
    }
    const double largest = largest_share * patches[no_index].area;
    std::erase_if(patches, [&](const auto& entry) {
        return entry.first != no_index && (entry.second.area > largest || !entry.second.spans_its_rim());
    });
    std::erase_if(mesh.faces, [&](const Face& face) { return !patches.contains(patch_of(face)); });
    return with_faces(mesh, std::move(mesh.faces));
}

}  // namespace gradina

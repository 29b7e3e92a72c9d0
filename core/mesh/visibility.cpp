#include "core/mesh/visibility.h"

#include <unordered_map>

#include "core/math/groups.h"
#include "core/mesh/parallel.h"
#include "core/mesh/topology.h"
#include "core/mesh/tracer.h"

namespace gradina {
namespace {

constexpr int sampling_stride = 5;
constexpr int margin_rings = 3;
constexpr std::string_view looking = "Finding what the cameras saw";

// The scene's views in the region's frame.
class Onlookers {
public:
    explicit Onlookers(const Scene& scene) : views_(scene.views) {
        for (const View& view : views_) {
            cameras_.push_back(in_region_frame(view.camera, scene.region));
            eyes_.push_back(cameras_.back().centre().as<float>());
        }
    }

    [[nodiscard]] std::size_t size() const { return views_.size(); }
    [[nodiscard]] const Vec3f& eye(std::size_t view) const { return eyes_[view]; }

    // 0 outside the picture.
    [[nodiscard]] int alpha_at(std::size_t view, const Vec3f& point) const {
        const Vec3d pixel = cameras_[view].project(point.as<double>());
        if (!cameras_[view].lens.frames(pixel)) return 0;
        return views_[view].image->at(static_cast<int>(pixel.x), static_cast<int>(pixel.y)).a;
    }

    // Hidden or not, no point of the subject is outside its outline. A few masks may be wrong.
    [[nodiscard]] bool is_backdrop(const Vec3f& point) const {
        std::size_t votes = 0;
        for (std::size_t view = 0; view < size(); ++view) votes += alpha_at(view, point) == backdrop_alpha ? 1 : 0;
        return votes > size() / 16;
    }

private:
    std::span<const View> views_;
    std::vector<Camera> cameras_;
    std::vector<Vec3f> eyes_;
};

enum class Sight : std::uint8_t { unseen, backdrop, seen };

// The seen vertices get a margin, which also covers those that were not tried.
std::vector<Sight> judge_vertices(const Mesh& mesh, const Scene& scene, const Progress& progress) {
    const int enough = scene.views.size() <= 8 ? 1 : (scene.kind == SceneKind::indoor ? 3 : 2);
    const std::vector<int> counts = count_views(mesh, scene, enough, sampling_stride, progress.part(0, 0.7));
    const Onlookers onlookers(scene);
    std::vector<Sight> sights(counts.size());
    for_each_item(sights.size(), progress.part(0.7, 1), looking, [&](std::uint32_t vertex) {
        if (counts[vertex] >= enough) sights[vertex] = Sight::seen;
        if (vertex % sampling_stride == 0 && onlookers.is_backdrop(mesh.positions[vertex]))
            sights[vertex] = Sight::backdrop;
    });
    for (int ring = 0; ring < margin_rings; ++ring) {
        const std::vector<Sight> before = sights;
        for (const auto& [a, b, c] : mesh.faces) {
            if (std::max({before[a], before[b], before[c]}) == Sight::seen)
                sights[a] = sights[b] = sights[c] = Sight::seen;
        }
    }
    return sights;
}

// Connected surface that was not seen.
struct Patch {
    double area = 0;
    std::vector<Vec3f> rim;      // where it meets seen surface
    std::size_t loose_ends = 0;  // vertices where it ends in the air, or strays into the backdrop

    // Junk swells beyond its rim, or trails off. The area of a half ball is 0.8 of this limit.
    [[nodiscard]] bool spans_its_rim() const {
        const Vec3f size = bounds(rim).size();
        return area < dot(size, size) && 10 * loose_ends < rim.size();
    }
};

Groups group_unseen(const Mesh& mesh, std::span<const Sight> sights) {
    Groups groups(sights.size());
    for (const Face& face : mesh.faces) {
        for (const std::uint32_t vertex : face) {
            const std::uint32_t next = after(face, vertex);
            if (sights[vertex] != Sight::seen && sights[next] != Sight::seen) groups.join(vertex, next);
        }
    }
    return groups;
}

}  // namespace

std::vector<int> count_views(const Mesh& mesh, const Scene& scene, int enough, int stride, const Progress& progress) {
    const Onlookers onlookers(scene);
    const Tracer tracer(mesh);
    const float lift = 2e-4F * length(bounds(mesh.positions).size());
    // In a room, what is only ever grazed is the border of the air that furniture hides.
    const float least_facing = scene.kind == SceneKind::indoor ? 0.25F : 0;
    const auto sees = [&](std::size_t view, std::uint32_t vertex) {
        const Vec3f point = mesh.positions[vertex] + mesh.normals[vertex] * lift;
        const Vec3f to_eye = onlookers.eye(view) - point;
        return dot(mesh.normals[vertex], to_eye) > least_facing * length(to_eye) &&
               onlookers.alpha_at(view, point) == 255 && !tracer.blocked(point, to_eye, 1);
    };
    std::vector<int> counts(mesh.positions.size());
    for_each_item((counts.size() + stride - 1) / stride, progress, looking, [&](std::uint32_t i) {
        int& count = counts[i * stride];
        for (std::size_t view = 0; view < onlookers.size() && count < enough; ++view) count += sees(view, i * stride);
    });
    return counts;
}

Mesh remove_unseen(Mesh mesh, const Scene& scene, const std::optional<Ground>& cut, double largest_share,
                   const Progress& progress) {
    make_manifold(mesh);
    if (mesh.faces.empty()) return mesh;
    compute_normals(mesh);
    const std::vector<Sight> sights = judge_vertices(mesh, scene, progress);
    const auto is_seen = [&](std::uint32_t vertex) { return sights[vertex] == Sight::seen; };
    Groups groups = group_unseen(mesh, sights);
    const auto patch_of = [&](const Face& face) {
        const auto* unseen = std::ranges::find_if_not(face, is_seen);
        return unseen == face.end() ? no_index : groups.find(*unseen);
    };

    std::unordered_map<std::uint32_t, Patch> patches;
    for (const Face& face : mesh.faces) {
        const std::uint32_t number = patch_of(face);
        Patch& patch = patches[number];
        patch.area += mesh.area(face);
        if (sights[face[0]] == Sight::backdrop) ++patch.loose_ends;
        if (number != no_index && std::ranges::any_of(face, is_seen)) patch.rim.push_back(mesh.centre(face));
    }
    for (const Loop& rim : hole_rims(mesh)) {
        for (const std::uint32_t vertex : rim) {
            if (!is_seen(vertex) && !(cut && cut->is_on_cut(mesh.positions[vertex])))
                ++patches[groups.find(vertex)].loose_ends;
        }
    }
    const double largest = largest_share * patches[no_index].area;
    std::erase_if(patches, [&](const auto& entry) {
        return entry.first != no_index && (entry.second.area > largest || !entry.second.spans_its_rim());
    });
    std::erase_if(mesh.faces, [&](const Face& face) { return !patches.contains(patch_of(face)); });
    return with_faces(mesh, std::move(mesh.faces));
}

}  // namespace gradina

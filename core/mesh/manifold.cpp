// Each face at a vertex is a step from one neighbour to the next. Those steps are taken apart into simple paths and
// cycles, each of which is a fan. Splitting one vertex so never breaks the fan of a vertex that is already done.
#include <algorithm>

#include "core/mesh/topology.h"

namespace gradina {
namespace {

class FanSplitter {
public:
    explicit FanSplitter(Mesh& mesh) : mesh_(mesh) {}

    void split(std::uint32_t vertex, std::span<const std::uint32_t> faces) {
        vertex_ = vertex;
        fans_ = 0;
        steps_.clear();
        for (const std::uint32_t number : faces) {
            const Face& face = mesh_.faces[number];
            if (face != dropped) steps_.push_back({after(face, vertex), after(face, vertex, 2), number});
        }
        while (!steps_.empty()) walk(find_start());
    }

    static constexpr Face dropped{no_index, no_index, no_index};

private:
    struct Step {
        std::uint32_t from, to, face;
    };

    // The loose end of an open fan if there is one.
    [[nodiscard]] std::uint32_t find_start() const {
        const auto is_loose = [&](const Step& step) {
            return std::ranges::count(steps_, step.from, &Step::from) >
                   std::ranges::count(steps_, step.from, &Step::to);
        };
        const auto loose = std::ranges::find_if(steps_, is_loose);
        return (loose == steps_.end() ? steps_.front() : *loose).from;
    }

    void walk(std::uint32_t at) {
        path_.clear();
        for (auto next = std::ranges::find(steps_, at, &Step::from); next != steps_.end();
             next = std::ranges::find(steps_, at, &Step::from)) {
            at = next->to;
            path_.push_back(*next);
            *next = steps_.back();
            steps_.pop_back();
            const auto cycle = std::ranges::find(path_, at, &Step::from);
            if (path_.end() - cycle == 2) {
                mesh_.faces[cycle[0].face] = mesh_.faces[cycle[1].face] = dropped;
            } else {
                add_fan({cycle, path_.end()});
            }
            path_.erase(cycle, path_.end());
        }
        add_fan(path_);
    }

    void add_fan(std::span<const Step> fan) {
        if (fan.empty() || fans_++ == 0) return;
        constexpr float nudge = 0.05F;
        Vec3f position = mesh_.positions[vertex_] * (1 - nudge);
        for (const Step& step : fan) {
            Face& face = mesh_.faces[step.face];
            position += mesh_.centre(face) * (nudge / fan.size());
            face[corner_of(face, vertex_)] = mesh_.positions.size();
        }
        mesh_.positions.push_back(position);
        if (!mesh_.colours.empty()) mesh_.colours.push_back(mesh_.colours[vertex_]);
    }

    Mesh& mesh_;
    std::uint32_t vertex_ = 0;
    int fans_ = 0;
    std::vector<Step> steps_;
    std::vector<Step> path_;
};

}  // namespace

void make_manifold(Mesh& mesh) {
    mesh.normals = {};
    std::erase_if(mesh.faces, [](const Face& f) { return f[0] == f[1] || f[1] == f[2] || f[2] == f[0]; });
    const VertexFaces at(mesh);
    FanSplitter splitter(mesh);
    const std::uint32_t count = mesh.positions.size();
    for (std::uint32_t vertex = 0; vertex < count; ++vertex) splitter.split(vertex, at[vertex]);
    std::erase(mesh.faces, FanSplitter::dropped);
    mesh = with_faces(mesh, std::move(mesh.faces));
}

}  // namespace gradina

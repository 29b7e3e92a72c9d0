// Refinement by splits and Delaunay flips, after Liepa, "Filling Holes in Meshes" (2003).
#include <algorithm>
#include <numbers>
#include <unordered_map>

#include "core/mesh/holes.h"

namespace gradina {
namespace {

// Along the lid's normal. A lid has the inside of the surface behind it. If it has not, and looks out on the surface's
// front, it has come through, and belongs beyond that.
float least_height(const Obstacle& obstacle, const Vec3f& point) {
    const auto behind = obstacle.surface->first_hit(point, -obstacle.outward, INFINITY);
    const auto ahead = obstacle.surface->first_hit(point, obstacle.outward, INFINITY);
    const bool through = (!behind || behind->front) && ahead && ahead->front;
    return through ? dot(point, obstacle.outward) + ahead->distance : -INFINITY;
}

class Lid {
public:
    Lid(Mesh& mesh, std::vector<Face>& faces, const EdgeSet& taken)
        : mesh_(mesh), faces_(faces), taken_(taken), first_new_(mesh.positions.size()) {
        for (std::uint32_t face = 0; face < faces.size(); ++face) set(face, faces[face]);
        measure_rim();
        flip_until_settled();
    }

    void refine() {
        constexpr int most_rounds = 12;
        for (int round = 0; round < most_rounds; ++round) {
            const std::uint32_t count = faces_.size();
            for (std::uint32_t face = 0; face < count; ++face) split_if_large(face);
            if (faces_.size() == count) return;
            flip_until_settled();
        }
    }

    // Each new vertex goes to the mean of its neighbours, but no further in than the obstacle lets it.
    void relax(const Obstacle& obstacle) {
        std::vector<std::vector<std::uint32_t>> rings(spacings_.size());
        for (const Face& face : faces_) {
            for (const std::uint32_t vertex : face) {
                if (vertex >= first_new_) rings[vertex - first_new_].push_back(after(face, vertex));
            }
        }
        constexpr float over_relaxation = 1.7F;
        std::vector<float> least_heights(rings.size(), -INFINITY);
        for (int round = 0; round < 150; ++round) {
            for (std::size_t i = 0; i < rings.size(); ++i) {
                Vec3f& position = mesh_.positions[first_new_ + i];
                Vec3f pull{};
                for (const std::uint32_t neighbour : rings[i]) pull += mesh_.positions[neighbour] - position;
                position += pull * (over_relaxation / std::max<std::size_t>(rings[i].size(), 1));
                if (obstacle.surface != nullptr && round > 50 && round % 10 == 0) {
                    least_heights[i] = std::max(least_heights[i], least_height(obstacle, position) + spacings_[i] / 2);
                }
                position += obstacle.outward * std::max(least_heights[i] - dot(position, obstacle.outward), 0.0F);
            }
        }
    }

private:
    void measure_rim() {
        float total = 0;
        int count = 0;
        for (const Face& face : faces_) {
            for (const std::uint32_t vertex : face) {
                if (face_of_.contains(edge_key(after(face, vertex), vertex))) continue;
                total += length(mesh_.positions[vertex] - mesh_.positions[after(face, vertex)]);
                ++count;
            }
        }
        rim_spacing_ = total / std::max(count, 1);
    }

    [[nodiscard]] float spacing(std::uint32_t vertex) const {
        return vertex < first_new_ ? rim_spacing_ : spacings_[vertex - first_new_];
    }

    void set(std::uint32_t number, const Face& face) {
        if (number == faces_.size()) faces_.emplace_back();
        faces_[number] = face;
        for (int k = 0; k < 3; ++k) {
            face_of_[edge_key(face[k], face[(k + 1) % 3])] = number;
            unsettled_.emplace_back(face[k], face[(k + 1) % 3]);
        }
    }

    void split_if_large(std::uint32_t number) {
        constexpr float growth = 1.3F;  // faces may grow away from the rim
        const auto [a, b, c] = faces_[number];
        const Vec3f centre = mesh_.centre({a, b, c});
        const float wanted = growth * (spacing(a) + spacing(b) + spacing(c)) / 3;
        if (mesh_.area({a, b, c}) <= wanted * wanted) return;
        const std::uint32_t middle = mesh_.positions.size();
        const auto colour = [&](std::uint32_t vertex) { return as_vector(mesh_.colours[vertex]) / 3.0F; };
        mesh_.positions.push_back(centre);
        mesh_.colours.push_back(as_rgba(colour(a) + colour(b) + colour(c)));
        spacings_.push_back(wanted);
        set(number, {a, b, middle});
        set(faces_.size(), {b, c, middle});
        set(faces_.size(), {c, a, middle});
    }

    [[nodiscard]] double angle_at(std::uint32_t tip, std::uint32_t a, std::uint32_t b) const {
        const Vec3d u = (mesh_.positions[a] - mesh_.positions[tip]).as<double>();
        const Vec3d v = (mesh_.positions[b] - mesh_.positions[tip]).as<double>();
        return std::atan2(length(cross(u, v)), dot(u, v));
    }

    void flip_if_better(std::uint32_t a, std::uint32_t b) {
        const auto left = face_of_.find(edge_key(a, b)), right = face_of_.find(edge_key(b, a));
        if (left == face_of_.end() || right == face_of_.end()) return;
        const std::uint32_t first = left->second, second = right->second;
        const std::uint32_t c = after(faces_[first], b), d = after(faces_[second], a);
        if (c == d || angle_at(c, a, b) + angle_at(d, a, b) < std::numbers::pi + 1e-3) return;
        if (taken_.contains(edge_key(c, d)) || face_of_.contains(edge_key(c, d))) return;
        face_of_.erase(left);
        face_of_.erase(right);
        set(first, {a, d, c});
        set(second, {b, c, d});
    }

    // Flips need not end on a lid that is not flat, so there is a limit.
    void flip_until_settled() {
        for (std::size_t budget = 200 * faces_.size(); budget > 0 && !unsettled_.empty(); --budget) {
            const auto [a, b] = unsettled_.back();
            unsettled_.pop_back();
            flip_if_better(a, b);
        }
        unsettled_.clear();
    }

    Mesh& mesh_;
    std::vector<Face>& faces_;
    const EdgeSet& taken_;
    std::uint32_t first_new_;
    float rim_spacing_ = 0;
    std::vector<float> spacings_;  // the edge length wanted at each new vertex
    std::unordered_map<std::uint64_t, std::uint32_t> face_of_;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> unsettled_;
};

}  // namespace

void refine_lid(Mesh& mesh, std::vector<Face>& lid, const EdgeSet& taken, const std::optional<Obstacle>& obstacle) {
    Lid refined(mesh, lid, taken);
    refined.refine();
    if (obstacle) refined.relax(*obstacle);
}

}  // namespace gradina

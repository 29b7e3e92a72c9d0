// Slow, plain measures of a mesh, which share no code with what they check.
#pragma once

#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "core/mesh/mesh.h"

namespace gradina {

struct Flaws {
    int open_edges = 0;
    int crowded_edges = 0;     // used twice in one direction
    int pinched_vertices = 0;  // whose faces form more than one fan

    [[nodiscard]] bool manifold() const { return crowded_edges == 0 && pinched_vertices == 0; }
    [[nodiscard]] bool watertight() const { return manifold() && open_edges == 0; }
};

// `link` leads from each neighbour of a vertex to the next one round it.
inline bool is_one_fan(const std::map<std::uint32_t, std::uint32_t>& link) {
    return std::ranges::any_of(link, [&](const auto& start) {
        std::set<std::uint32_t> passed;
        auto at = link.find(start.first);
        while (at != link.end() && passed.insert(at->first).second) at = link.find(at->second);
        return passed.size() == link.size();
    });
}

// Vertices at one position count as one, as they do for a slicer.
inline Flaws flaws_of(const Mesh& mesh) {
    std::map<std::array<float, 3>, std::uint32_t> places;
    std::vector<std::uint32_t> welded;
    welded.reserve(mesh.positions.size());
    for (const Vec3f& p : mesh.positions)
        welded.push_back(places.emplace(std::array{p.x, p.y, p.z}, places.size()).first->second);

    Flaws flaws;
    std::vector<std::map<std::uint32_t, std::uint32_t>> links(places.size());
    for (const Face& face : mesh.faces) {
        for (int k = 0; k < 3; ++k) {
            const auto corner = [&](int step) { return welded[face[(k + step) % 3]]; };
            if (!links[corner(0)].emplace(corner(1), corner(2)).second) ++flaws.crowded_edges;
        }
    }
    for (std::uint32_t vertex = 0; vertex < links.size(); ++vertex) {
        for (const auto& step : links[vertex]) flaws.open_edges += links[step.first].contains(vertex) ? 0 : 1;
        if (!links[vertex].empty() && !is_one_fan(links[vertex])) ++flaws.pinched_vertices;
    }
    return flaws;
}

// Positive if a closed mesh's faces point outward.
inline double volume_of(const Mesh& mesh) {
    return std::accumulate(mesh.faces.begin(), mesh.faces.end(), 0.0, [&](double sum, const Face& face) {
        return sum + dot(mesh.positions[face[0]], mesh.area_normal(face)) / 6.0;
    });
}

inline double area_of(const Mesh& mesh) {
    return std::accumulate(mesh.faces.begin(), mesh.faces.end(), 0.0,
                           [&](double sum, const Face& face) { return sum + mesh.area(face); });
}

}  // namespace gradina

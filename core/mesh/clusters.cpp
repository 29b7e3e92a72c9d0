// Greedy merging, after Garland, Willmott and Heckbert, "Hierarchical Face Clustering on Polygonal Surfaces" (2001).
#include "core/mesh/clusters.h"

#include <queue>
#include <utility>

#include "core/mesh/topology.h"

namespace gradina {
namespace {

constexpr double least_flatness = 0.35;  // projected area over area; a half ball has 0.5

struct Border {
    std::uint32_t other;
    double length;
};

struct Cluster {
    Vec3d normal{};  // as long as the projected area
    double area = 0;
    double perimeter = 0;
    std::vector<Border> borders;
    bool merged = false;

    void add_border(std::uint32_t other, double shared) {
        const auto known = std::ranges::find(borders, other, &Border::other);
        if (known == borders.end()) return borders.push_back({other, shared});
        known->length += shared;
    }
};

struct Offer {
    float cost;
    std::uint32_t a, b;

    friend bool operator<(const Offer& x, const Offer& y) { return x.cost > y.cost; }
};

std::vector<Cluster> single_faces(const Mesh& mesh) {
    const std::vector<Face> neighbours = face_neighbours(mesh);
    std::vector<Cluster> clusters(mesh.faces.size());
    clusters.reserve(2 * clusters.size());
    for (std::size_t number = 0; number < clusters.size(); ++number) {
        const Face& face = mesh.faces[number];
        Cluster& cluster = clusters[number];
        cluster.normal = mesh.area_normal(face).as<double>() / 2.0;
        cluster.area = length(cluster.normal) + 1e-30;
        for (int k = 0; k < 3; ++k) {
            const double edge = length(mesh.positions[face[k]] - mesh.positions[face[(k + 1) % 3]]) + 1e-15;
            cluster.perimeter += edge;
            if (neighbours[number][k] != no_index) cluster.add_border(neighbours[number][k], edge);
        }
    }
    return clusters;
}

// Small clusters go first, into a neighbour that faces their way and wraps round them.
double merge_cost(const Cluster& a, const Cluster& b, double shared) {
    const double bend = length(a.normal) + length(b.normal) - length(a.normal + b.normal);
    const double exposure = std::min(a.perimeter, b.perimeter) / shared;
    return (bend + 0.1 * a.area * b.area / (a.area + b.area)) * exposure * exposure * exposure;
}

void merge(std::vector<Cluster>& clusters, std::uint32_t a, std::uint32_t b) {
    Cluster both;
    for (const std::uint32_t half : {a, b}) {
        Cluster& part = clusters[half];
        part.merged = true;
        both.normal += part.normal;
        both.area += part.area;
        both.perimeter += part.perimeter;
        for (const Border& border : std::exchange(part.borders, {})) {
            if (border.other == a || border.other == b) {
                both.perimeter -= border.length;
            } else {
                both.add_border(border.other, border.length);
            }
        }
    }
    for (const Border& border : both.borders) {
        std::vector<Border>& theirs = clusters[border.other].borders;
        std::erase_if(theirs, [&](const Border& old) { return old.other == a || old.other == b; });
        theirs.push_back({static_cast<std::uint32_t>(clusters.size()), border.length});
    }
    clusters.push_back(std::move(both));
}

}  // namespace

ClusterTree::ClusterTree(const Mesh& mesh, double largest_area) : face_count_(mesh.faces.size()) {
    std::vector<Cluster> clusters = single_faces(mesh);
    std::priority_queue<Offer> offers;
    const auto make_offers = [&](std::uint32_t number) {
        const Cluster& a = clusters[number];
        for (const auto& [other, shared] : a.borders) {
            const Cluster& b = clusters[other];
            const double area = a.area + b.area;
            if (other > number || area > largest_area || length(a.normal + b.normal) < least_flatness * area) continue;
            offers.push({static_cast<float>(merge_cost(a, b, shared) / largest_area), number, other});
        }
    };
    for (std::uint32_t face = 0; face < face_count_; ++face) make_offers(face);
    while (!offers.empty()) {
        const auto [cost, a, b] = offers.top();
        offers.pop();
        if (clusters[a].merged || clusters[b].merged) continue;
        merge(clusters, a, b);
        halves_.push_back({a, b});
        make_offers(clusters.size() - 1);
    }
    for (std::uint32_t number = 0; number < clusters.size(); ++number) {
        areas_.push_back(clusters[number].area);
        if (!clusters[number].merged) roots_.push_back(number);
    }
}

std::vector<std::uint32_t> ClusterTree::faces(std::uint32_t cluster) const {
    std::vector<std::uint32_t> faces;
    for (std::vector<std::uint32_t> open{cluster}; !open.empty();) {
        const std::uint32_t next = open.back();
        open.pop_back();
        if (is_face(next)) {
            faces.push_back(next);
        } else {
            open.insert(open.end(), halves(next).begin(), halves(next).end());
        }
    }
    return faces;
}

}  // namespace gradina

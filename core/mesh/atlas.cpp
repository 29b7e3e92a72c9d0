// Takes the largest clusters of faces that lie flat well, and halves those that do not.
#include "core/mesh/atlas.h"

#include <queue>
#include <utility>

#include "core/base/thread_pool.h"
#include "core/mesh/chart.h"
#include "core/mesh/clusters.h"

namespace gradina {
namespace {

constexpr std::size_t most_clustered_faces = 400'000;  // bounds the memory of clustering
constexpr double largest_chart_share = 0.04;
constexpr double filler_share = 0.0008;

// Charts of one size leave a third of the atlas empty. So each may hold only a share of the area that the larger ones
// leave, and the small ones at the end fill the gaps.
std::vector<std::uint32_t> graded_clusters(const ClusterTree& tree, double total_area) {
    double placed_area = 0;
    std::priority_queue<std::pair<double, std::uint32_t>> open;
    for (const std::uint32_t root : tree.roots()) open.emplace(tree.area(root), root);
    std::vector<std::uint32_t> chosen;
    while (!open.empty()) {
        const auto [area, cluster] = open.top();
        open.pop();
        const double left = std::max(0.96 * total_area - placed_area, 0.0);
        if (tree.is_face(cluster) || area <= largest_chart_share * left + filler_share * total_area) {
            chosen.push_back(cluster);
            placed_area += area;
        } else {
            for (const std::uint32_t half : tree.halves(cluster)) open.emplace(tree.area(half), half);
        }
    }
    return chosen;
}

// Adds charts for the faces, and returns the few that they rejected.
std::vector<Face> add_charts(const Mesh& mesh, std::vector<Face> faces, double total_area, std::vector<Chart>& charts,
                             const Progress& progress) {
    const ClusterTree tree(with_faces(mesh, faces), largest_chart_share * total_area);
    std::vector<Face> rejects;
    for (std::vector<std::uint32_t> wave = graded_clusters(tree, total_area); !wave.empty();) {
        std::vector<std::optional<Chart>> tries(wave.size());
        parallel_for(static_cast<int>(wave.size()), [&](int i) {
            progress.throw_if_cancelled();
            std::vector<Face> members;
            for (const std::uint32_t face : tree.faces(wave[i])) members.push_back(faces[face]);
            tries[i] = flatten_chart(mesh, members);
        });
        const std::vector<std::uint32_t> tried = std::exchange(wave, {});
        for (std::size_t i = 0; i < tried.size(); ++i) {
            if (tries[i]) {
                rejects.insert(rejects.end(), tries[i]->rejects.begin(), tries[i]->rejects.end());
                charts.push_back(std::move(*tries[i]));
            } else {
                wave.insert(wave.end(), tree.halves(tried[i]).begin(), tree.halves(tried[i]).end());
            }
        }
    }
    return rejects;
}

Mesh join(const Mesh& mesh, std::span<const Chart> charts) {
    std::vector<std::uint32_t> sources;
    std::vector<Uv> uvs;
    std::vector<Face> faces;
    for (const Chart& chart : charts) {
        const std::uint32_t first = sources.size();
        sources.insert(sources.end(), chart.sources.begin(), chart.sources.end());
        for (const Point2& point : chart.points)
            uvs.push_back({static_cast<float>(point.x), static_cast<float>(point.y)});
        for (const auto& [a, b, c] : chart.faces) faces.push_back({first + a, first + b, first + c});
    }
    Mesh result = gather_vertices(mesh, sources);
    result.uvs = std::move(uvs);
    return with_faces(result, std::move(faces));
}

}  // namespace

Mesh unwrap(const Mesh& mesh, int texture_size, const Progress& progress) {
    double area = 0;
    for (const Face& face : mesh.faces) area += mesh.area(face);
    std::vector<Chart> charts;
    for (std::size_t first = 0; first < mesh.faces.size(); first += most_clustered_faces) {
        progress.advance(0.7 * first / mesh.faces.size(), "Unwrapping");
        const auto block =
            std::span(mesh.faces).subspan(first, std::min(most_clustered_faces, mesh.faces.size() - first));
        for (std::vector<Face> left(block.begin(), block.end()); !left.empty();) {
            left = add_charts(mesh, std::move(left), area, charts, progress);
        }
    }
    progress.advance(0.7, "Packing the atlas");
    pack_charts(charts, texture_size);
    return join(mesh, charts);
}

}  // namespace gradina

#include "core/mesh/topology.h"

#include <meshoptimizer.h>

#include <numeric>
#include <utility>

#include "core/math/groups.h"

namespace gradina {
namespace {

std::uint32_t face_with_edge(const Mesh& mesh, const VertexFaces& at, std::uint32_t from, std::uint32_t to) {
    for (const std::uint32_t face : at[from]) {
        if (after(mesh.faces[face], from) == to) return face;
    }
    return no_index;
}

}  // namespace

VertexFaces::VertexFaces(const Mesh& mesh) : starts_(mesh.positions.size() + 2), faces_(3 * mesh.faces.size()) {
    for (const Face& face : mesh.faces) {
        for (const std::uint32_t vertex : face) ++starts_[vertex + 2];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (std::uint32_t face = 0; face < mesh.faces.size(); ++face) {
        for (const std::uint32_t vertex : mesh.faces[face]) faces_[starts_[vertex + 1]++] = face;
    }
}

std::vector<Face> face_neighbours(const Mesh& mesh) {
    const VertexFaces at(mesh);
    std::vector<Face> neighbours = mesh.faces;
    for (Face& face : neighbours) {
        const auto across = [&](int k) { return face_with_edge(mesh, at, face[(k + 1) % 3], face[k]); };
        face = {across(0), across(1), across(2)};
    }
    return neighbours;
}

Pieces connected_pieces(std::size_t vertex_count, std::span<const Face> faces) {
    Groups groups(vertex_count);
    for (const Face& face : faces) {
        groups.join(face[0], face[1]);
        groups.join(face[0], face[2]);
    }
    Pieces pieces{std::vector<std::uint32_t>(vertex_count)};
    for (std::uint32_t vertex = 0; vertex < vertex_count; ++vertex) {
        const std::uint32_t first = groups.find(vertex);
        pieces.of_vertex[vertex] = first == vertex ? pieces.count++ : pieces.of_vertex[first];
    }
    return pieces;
}

Seams find_seams(const Mesh& mesh) {
    const std::size_t count = mesh.positions.size();
    Seams seams{std::vector<std::uint32_t>(count)};
    seams.vertex_at.resize(meshopt_generateVertexRemap(seams.place_of.data(), nullptr, count, mesh.positions.data(),
                                                       count, sizeof(Vec3f)));
    for (std::uint32_t vertex = 0; vertex < count; ++vertex) seams.vertex_at[seams.place_of[vertex]] = vertex;
    return seams;
}

Mesh stitch(std::vector<Mesh> parts) {
    Mesh all;
    for (Mesh& slot : parts) {
        const Mesh part = std::move(slot);
        const std::uint32_t first = all.positions.size();
        all.positions.insert(all.positions.end(), part.positions.begin(), part.positions.end());
        all.colours.insert(all.colours.end(), part.colours.begin(), part.colours.end());
        for (const auto& [a, b, c] : part.faces) all.faces.push_back({first + a, first + b, first + c});
    }
    const Seams seams = find_seams(all);
    for (Face& face : all.faces) {
        for (std::uint32_t& vertex : face) vertex = seams.vertex_at[seams.place_of[vertex]];
    }
    return with_faces(all, std::move(all.faces));
}

std::vector<Loop> hole_rims(const Mesh& mesh) {
    // Round a vertex, every neighbour ends one face and starts the next, but for the two on a rim. So a sum of
    // differences, and one of differences of squares, cancel down to those two: a - b and a^2 - b^2.
    struct Sums {
        std::int64_t plain = 0;
        std::uint64_t squares = 0;
    };
    std::vector<Sums> sums(mesh.positions.size());
    for (const Face& face : mesh.faces) {
        for (int k = 0; k < 3; ++k) {
            const std::int64_t a = face[(k + 2) % 3], b = face[(k + 1) % 3];
            sums[face[k]].plain += a - b;
            sums[face[k]].squares += static_cast<std::uint64_t>((a - b) * (a + b));
        }
    }
    std::vector<Loop> rims;
    for (std::uint32_t start = 0; start < sums.size(); ++start) {
        if (sums[start].plain != 0) rims.emplace_back();
        for (std::uint32_t vertex = start; sums[vertex].plain != 0;) {
            rims.back().push_back(vertex);
            const auto [difference, squares] = std::exchange(sums[vertex], {});
            vertex = (static_cast<std::int64_t>(squares) / difference + difference) / 2;
        }
    }
    return rims;
}

}  // namespace gradina

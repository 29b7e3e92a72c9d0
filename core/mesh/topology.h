// Which parts of a mesh touch which.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/mesh/mesh.h"

namespace gradina {

constexpr std::uint32_t no_index = ~0U;

// One number for the edge from `from` to `to`, which differs from that of the way back.
inline std::uint64_t edge_key(std::uint32_t from, std::uint32_t to) { return std::uint64_t{from} << 32 | to; }

// Which corner of the face the vertex is, or 2 if it is none.
inline int corner_of(const Face& face, std::uint32_t vertex) {
    return face[0] == vertex ? 0 : face[1] == vertex ? 1 : 2;
}

// The vertex so many steps on from `vertex`, going round the face.
inline std::uint32_t after(const Face& face, std::uint32_t vertex, int steps = 1) {
    return face[(corner_of(face, vertex) + steps) % 3];
}

// The numbers of the faces at each vertex.
class VertexFaces {
public:
    explicit VertexFaces(const Mesh& mesh);

    std::span<const std::uint32_t> operator[](std::uint32_t vertex) const {
        return std::span(faces_).subspan(starts_[vertex], starts_[vertex + 1] - starts_[vertex]);
    }

private:
    std::vector<std::uint32_t> starts_;
    std::vector<std::uint32_t> faces_;
};

// For each face, the face across the edge from each corner to the next, or `no_index`.
std::vector<Face> face_neighbours(const Mesh& mesh);

// Numbers the connected pieces from 0.
struct Pieces {
    std::vector<std::uint32_t> of_vertex;
    std::uint32_t count = 0;
};
Pieces connected_pieces(std::size_t vertex_count, std::span<const Face> faces);

// A mesh with UVs repeats its vertices along the seams. This numbers the distinct places.
struct Seams {
    std::vector<std::uint32_t> place_of;   // by vertex
    std::vector<std::uint32_t> vertex_at;  // by place
};
Seams find_seams(const Mesh& mesh);

// One mesh of the parts' positions, colours and faces, joined where their vertices coincide.
Mesh stitch(std::vector<Mesh> parts);

// Vertex numbers round a hole, in the direction that faces which filled it would run.
using Loop = std::vector<std::uint32_t>;

// The mesh must be manifold.
std::vector<Loop> hole_rims(const Mesh& mesh);

// Gives each sheet that passes through a vertex a copy of its own, a hair apart, and drops pairs of faces that lie back
// to back. Afterwards the faces at any vertex form one fan. A closed mesh stays closed. Normals are dropped.
void make_manifold(Mesh& mesh);

}  // namespace gradina

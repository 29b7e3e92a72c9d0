// One piece of a UV atlas.
#pragma once

#include <optional>

#include "core/mesh/mesh.h"
#include "core/mesh/plane.h"

namespace gradina {

struct Chart {
    std::vector<std::uint32_t> sources;  // for each of its vertices, the mesh's vertex
    std::vector<Point2> points;          // in world units until it is packed
    std::vector<Face> faces;
    std::vector<std::array<std::uint32_t, 2>> outline;  // the edges with a face on one side only
    std::vector<Face> rejects;                          // in the mesh's numbering: faces that need another chart

    [[nodiscard]] double area(const Face& face) const {
        return turn(points[face[0]], points[face[1]], points[face[2]]) / 2;
    }
    [[nodiscard]] double area() const;
};

// Lays connected faces of the mesh flat with little stretch and no overlap, if that can be done by rejecting just a few
// of them. One face always can.
std::optional<Chart> flatten_chart(const Mesh& mesh, std::span<const Face> faces);

// A least-squares conformal map of a connected mesh, at any scale, or nothing if the system is singular.
std::vector<Point2> conformal_map(const Mesh& mesh);

// Turns, scales and moves the charts into the unit square, all at one scale and at least two pixels of a `texture_size`
// texture apart. Throws an Error if there are too many for that.
void pack_charts(std::vector<Chart>& charts, int texture_size);

}  // namespace gradina

// An indexed triangle mesh. Unless a function says otherwise, meshes are in the region's frame, in world units.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/math/vec.h"
#include "core/scene/image.h"

namespace gradina {

// Vertex numbers, anticlockwise as seen from outside.
using Face = std::array<std::uint32_t, 3>;

// From 0 to 1, with v upwards from the picture's bottom edge, as in OBJ and Blender.
struct Uv {
    float u = 0, v = 0;

    friend bool operator==(const Uv&, const Uv&) = default;
};

// The unit direction in which u rises. v rises along sign * cross(normal, direction).
struct Tangent {
    Vec3f direction{1, 0, 0};
    float sign = 1;
};

// Each array but `faces` has one entry per vertex, or is empty.
struct Mesh {
    std::vector<Vec3f> positions;
    std::vector<Vec3f> normals;  // unit length
    std::vector<Rgba> colours;
    std::vector<Uv> uvs;
    std::vector<Tangent> tangents;
    std::vector<Face> faces;

    // The face's normal, as long as twice its area.
    [[nodiscard]] Vec3f area_normal(const Face& face) const {
        return cross(positions[face[1]] - positions[face[0]], positions[face[2]] - positions[face[0]]);
    }
    [[nodiscard]] float area(const Face& face) const { return length(area_normal(face)) / 2; }
    [[nodiscard]] Vec3f centre(const Face& face) const {
        return (positions[face[0]] + positions[face[1]] + positions[face[2]]) / 3.0F;
    }
};

// Colours as vectors from 0 to 255, still in sRGB.
inline Vec3f as_vector(const Rgba& colour) { return Vec3i{colour.r, colour.g, colour.b}.as<float>(); }
inline Rgba as_rgba(const Vec3f& colour) {
    const auto byte = [](float value) { return static_cast<std::uint8_t>(std::clamp(value + 0.5F, 0.0F, 255.0F)); };
    return {byte(colour.x), byte(colour.y), byte(colour.z)};
}

struct Box {
    Vec3f low{};
    Vec3f high{};

    [[nodiscard]] Vec3f size() const { return high - low; }
    [[nodiscard]] Vec3f centre() const { return (low + high) / 2.0F; }
};

// All zero if there are no points.
Box bounds(std::span<const Vec3f> points);

// The vector at unit length, or +z if it has no direction.
Vec3f unit_or_up(const Vec3f& vector);

// Sets each vertex's normal to the area-weighted mean of its faces'.
void compute_normals(Mesh& mesh);

// The mesh with these faces in place of its own, and only the vertices that they use.
Mesh with_faces(const Mesh& mesh, std::vector<Face> faces);

// The vertices of `mesh` that `sources` lists, in that order, and no faces.
Mesh gather_vertices(const Mesh& mesh, std::span<const std::uint32_t> sources);

}  // namespace gradina

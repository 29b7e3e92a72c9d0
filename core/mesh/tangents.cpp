// Mikkelsen, "Simulation of Wrinkled Surfaces Revisited" (2008). Each face's direction of rising u is put into the
// plane of a corner's normal at unit length, and weighted by the corner's angle in that plane.

#include "core/mesh/atlas.h"
#include "core/mesh/plane.h"

namespace gradina {
namespace {

float handedness(const Mesh& mesh, const Face& face) {
    const auto at = [&](int k) { return Point2{mesh.uvs[face[k]].u, mesh.uvs[face[k]].v}; };
    return turn(at(0), at(1), at(2)) >= 0 ? 1 : -1;
}

// Gives mirrored faces vertices of their own.
void split_mirrored(Mesh& mesh) {
    if (std::ranges::none_of(mesh.faces, [&](const Face& face) { return handedness(mesh, face) < 0; })) return;
    const std::uint32_t count = mesh.positions.size();
    std::vector<std::uint32_t> twice(2 * count);
    for (std::uint32_t i = 0; i < twice.size(); ++i) twice[i] = i % count;
    std::vector<Face> faces = mesh.faces;
    for (Face& face : faces) {
        if (handedness(mesh, face) < 0) face = {face[0] + count, face[1] + count, face[2] + count};
    }
    mesh = with_faces(gather_vertices(mesh, twice), std::move(faces));
}

Vec3f across(const Vec3f& normal, const Vec3f& vector) {
    const Vec3f unit = unit_or_up(vector);
    const Vec3f flat = unit - normal * dot(normal, unit);
    return length(flat) > 1e-3F ? normalized(flat) : frame_about(normal.as<double>()).x.as<float>();
}

}  // namespace

void compute_tangents(Mesh& mesh) {
    split_mirrored(mesh);
    mesh.tangents.assign(mesh.positions.size(), {{}, 1});
    for (const Face& face : mesh.faces) {
        const float sign = handedness(mesh, face);
        for (int k = 0; k < 3; ++k) {
            const std::uint32_t a = face[k], b = face[(k + 1) % 3], c = face[(k + 2) % 3];
            const Vec3f to_b = mesh.positions[b] - mesh.positions[a], to_c = mesh.positions[c] - mesh.positions[a];
            const Vec3f rising_u = to_b * (mesh.uvs[c].v - mesh.uvs[a].v) - to_c * (mesh.uvs[b].v - mesh.uvs[a].v);
            const Vec3f& normal = mesh.normals[a];
            const float angle = std::acos(std::clamp(dot(across(normal, to_b), across(normal, to_c)), -1.0F, 1.0F));
            mesh.tangents[a].direction += across(normal, rising_u * sign) * angle;
            mesh.tangents[a].sign = sign;
        }
    }
    for (std::size_t vertex = 0; vertex < mesh.tangents.size(); ++vertex) {
        mesh.tangents[vertex].direction = across(mesh.normals[vertex], mesh.tangents[vertex].direction);
    }
}

}  // namespace gradina

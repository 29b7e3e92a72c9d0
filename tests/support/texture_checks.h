// Reads a model's maps as a renderer would.
#pragma once

#include "core/mesh/asset.h"
#include "core/mesh/tracer.h"

namespace gradina {

// The nearest pixel, from 0 to 255, at the centre of a face.
inline Vec3f map_at(const Image& map, const Mesh& mesh, const Face& face) {
    Uv uv;
    for (const std::uint32_t vertex : face) uv = {uv.u + mesh.uvs[vertex].u / 3, uv.v + mesh.uvs[vertex].v / 3};
    return as_vector(map.at(static_cast<int>(uv.u * map.width), static_cast<int>((1 - uv.v) * map.height)));
}

inline Vec3f shading_normal(const Model& model, const Face& face) {
    const Mesh& mesh = model.mesh;
    const Vec3f local = map_at(model.normal, mesh, face) / 127.5F - Vec3f{1, 1, 1};
    const Vec3f normal = blend(mesh.normals, face, Vec3f{1, 1, 1} / 3.0F);
    Vec3f tangent{};
    for (const std::uint32_t vertex : face) tangent += mesh.tangents[vertex].direction / 3.0F;
    return normalized(local * Mat3f{tangent, cross(normal, tangent) * mesh.tangents[face[0]].sign, normal});
}

}  // namespace gradina

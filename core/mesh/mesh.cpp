#include "core/mesh/mesh.h"

#include <algorithm>
#include <utility>

namespace gradina {
namespace {

template <class T>
std::vector<T> gather(const std::vector<T>& values, std::span<const std::uint32_t> sources) {
    if (values.empty()) return {};
    std::vector<T> result(sources.size());
    std::ranges::transform(sources, result.begin(), [&](std::uint32_t source) { return values[source]; });
    return result;
}

}  // namespace

Box bounds(std::span<const Vec3f> points) {
    if (points.empty()) return {};
    Box box{points.front(), points.front()};
    for (const Vec3f& point : points) {
        for (int axis = 0; axis < 3; ++axis) {
            box.low[axis] = std::min(box.low[axis], point[axis]);
            box.high[axis] = std::max(box.high[axis], point[axis]);
        }
    }
    return box;
}

Vec3f unit_or_up(const Vec3f& vector) {
    const Vec3d wide = vector.as<double>();  // the square of a tiny face's area underflows a float
    const double size = length(wide);
    return size > 0 && std::isfinite(size) ? (wide / size).as<float>() : Vec3f{0, 0, 1};
}

void compute_normals(Mesh& mesh) {
    mesh.normals.assign(mesh.positions.size(), {});
    for (const Face& face : mesh.faces) {
        const Vec3f normal = mesh.area_normal(face);
        for (const std::uint32_t vertex : face) mesh.normals[vertex] += normal;
    }
    std::ranges::transform(mesh.normals, mesh.normals.begin(), unit_or_up);
}

Mesh with_faces(const Mesh& mesh, std::vector<Face> faces) {
    constexpr std::uint32_t unused = ~0U;
    std::vector<std::uint32_t> renumbered(mesh.positions.size(), unused);
    std::vector<std::uint32_t> sources;
    for (Face& face : faces) {
        for (std::uint32_t& vertex : face) {
            if (renumbered[vertex] == unused) {
                renumbered[vertex] = sources.size();
                sources.push_back(vertex);
            }
            vertex = renumbered[vertex];
        }
    }
    Mesh result = gather_vertices(mesh, sources);
    result.faces = std::move(faces);
    return result;
}

Mesh gather_vertices(const Mesh& mesh, std::span<const std::uint32_t> sources) {
    return {gather(mesh.positions, sources), gather(mesh.normals, sources), gather(mesh.colours, sources),
            gather(mesh.uvs, sources), gather(mesh.tangents, sources)};
}

}  // namespace gradina

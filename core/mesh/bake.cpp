#include "core/mesh/bake.h"

#include "core/mesh/atlas.h"
#include "core/mesh/occlusion.h"
#include "core/mesh/parallel.h"
#include "core/mesh/texels.h"

namespace gradina {
namespace {

// The exact inverse of what a MikkTSpace shader does: it mixes the corners' vectors, leaves them unnormalised, and
// finds the bitangent per pixel.
Rgba encode_normal(const Mesh& mesh, const Face& face, const Vec3f& weights, const Vec3f& wanted) {
    const Vec3f n = blend(mesh.normals, face, weights);
    Vec3f t{};
    for (int k = 0; k < 3; ++k) t += mesh.tangents[face[k]].direction * weights[k];
    const float sign = mesh.tangents[face[0]].sign;
    const Vec3f b = cross(n, t) * sign;
    Vec3f local = unit_or_up(Mat3f{cross(b, n), cross(n, t), cross(t, b)} * wanted * sign);
    local.z = std::max(local.z, 0.05F);  // engines that store two channels cannot point inwards
    return as_rgba((normalized(local) + Vec3f{1, 1, 1}) * 127.5F);
}

}  // namespace

Baker::Baker(Mesh full, const Scene& scene, bool with_maps, const Progress& progress)
    : full_(std::move(full)),
      size_(length(bounds(full_.positions).size())),
      tracer_(full_),
      paint_(full_, tracer_, scene, progress.part(0, with_maps ? 0.6 : 1)) {
    full_.colours = paint_.vertex_colours();
    if (with_maps) light_ = ambient_light(full_, tracer_, progress.part(0.6, 1));
}

// The nearest surface along the normal that faces the same way. One short ray finds it nearly always.
std::optional<Hit> Baker::surface_at(const Vec3f& point, const Vec3f& normal) const {
    for (const float reach : {0.001F * size_, 0.004F * size_, 0.015F * size_, 0.05F * size_}) {
        auto hit = tracer_.first_hit(point + normal * reach, -normal, 2 * reach);
        if (hit && !hit->front) {  // the ray began inside a neighbouring part
            const float passed = hit->distance + 0.01F * reach;
            hit = tracer_.first_hit(point + normal * (reach - passed), -normal, std::max(2 * reach - passed, 0.0F));
        }
        if (hit && hit->front) return hit;
    }
    return std::nullopt;
}

Model Baker::bake(Mesh mesh, int texture_size, const Progress& progress) const {
    compute_tangents(mesh);
    for (std::size_t vertex = mesh.colours.size(); vertex < mesh.positions.size(); ++vertex) {
        const auto hit = surface_at(mesh.positions[vertex], mesh.normals[vertex]);
        mesh.colours.push_back(hit ? full_.colours[full_.faces[hit->face][0]] : Rgba{128, 128, 128});
    }
    const auto blank = [&] { return Image(texture_size, texture_size); };
    Model model{.colour = blank(), .normal = blank(), .occlusion = blank()};
    Texels texels(mesh, texture_size);
    for_each_item(model.colour.pixels.size(), progress, "Baking the maps", [&](std::uint32_t pixel) {
        const Face* face = texels.face(pixel);
        if (face == nullptr) return;
        const Vec3f weights = texels.weights(pixel);
        const auto hit =
            surface_at(blend(mesh.positions, *face, weights), unit_or_up(blend(mesh.normals, *face, weights)));
        if (!hit) return texels.disown(pixel);
        const Face& fine = full_.faces[hit->face];
        model.colour.pixels[pixel] = paint_.colour(fine, hit->weights, blend(full_.positions, fine, hit->weights));
        model.normal.pixels[pixel] = encode_normal(mesh, *face, weights, blend(full_.normals, fine, hit->weights));
        model.occlusion.pixels[pixel] = as_rgba(Vec3f{255, 255, 255} * blend(light_, fine, hit->weights));
    });
    std::move(texels).pad(std::array{&model.colour, &model.normal, &model.occlusion});
    model.mesh = std::move(mesh);
    return model;
}

}  // namespace gradina

// A fine mesh gets a few rays per vertex, different from its neighbours', and is then smoothed until each value
// rests on about as many rays as a coarse mesh's does.
#include "core/mesh/occlusion.h"

#include "core/mesh/parallel.h"
#include "core/mesh/plane.h"

namespace gradina {
namespace {

constexpr std::size_t ray_budget = 4'000'000;
constexpr int rays_per_value = 128;

void smooth(const Mesh& mesh, std::vector<float>& values, int rounds) {
    std::vector<float> counts(values.size()), sums;
    for (const Face& face : mesh.faces) {
        for (const std::uint32_t vertex : face) counts[vertex] += 3;
    }
    for (int round = 0; round < rounds; ++round) {
        sums.assign(values.size(), 0);
        for (const Face& face : mesh.faces) {
            const float sum = values[face[0]] + values[face[1]] + values[face[2]];
            for (const std::uint32_t vertex : face) sums[vertex] += sum;
        }
        std::ranges::transform(sums, counts, values.begin(), std::divides{});
    }
}

}  // namespace

Vec3f spiral_direction(int index, int count, float twist) {
    constexpr float golden_angle = 2.39996F;
    const float z = 1 - (2 * index + 1.0F) / count, angle = golden_angle * index + twist;
    return {std::sqrt(1 - z * z) * std::cos(angle), std::sqrt(1 - z * z) * std::sin(angle), z};
}

std::vector<float> ambient_light(const Mesh& mesh, const Tracer& tracer, const Progress& progress) {
    constexpr int patterns = 8;  // vertices take turns among interleaved parts of one spiral
    const int rays = static_cast<int>(std::clamp<std::size_t>(ray_budget / mesh.positions.size(), 2, 32));
    const float size = length(bounds(mesh.positions).size());
    std::vector<Vec3f> directions(patterns * rays);
    for (int i = 0; i < patterns * rays; ++i) directions[i] = spiral_direction(i, patterns * rays, 0);

    std::vector<float> light(mesh.positions.size());
    for_each_item(light.size(), progress, "Baking occlusion", [&](std::uint32_t vertex) {
        const Vec3f& normal = mesh.normals[vertex];
        const Vec3f start = mesh.positions[vertex] + normal * (3e-4F * size);
        const Mat3f frame = frame_about(normal.as<double>()).as<float>();
        for (int ray = 0; ray < rays; ++ray) {
            // A point of the unit sphere that stands on the surface lies in a cosine-weighted direction.
            const Vec3f direction = normalized(normal + directions[ray * patterns + vertex % patterns] * frame);
            light[vertex] += tracer.blocked(start, direction, 0.15F * size) ? 0 : 1.0F / rays;
        }
    });
    smooth(mesh, light, rays_per_value / (4 * rays));
    return light;
}

}  // namespace gradina

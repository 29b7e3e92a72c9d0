// Everything is matt, so its light is worked out once, at the vertices of a fine mesh, and a frame costs one ray a
// sample.
#include "tools/sample.h"

#include <memory>

#include "core/mesh/extract.h"
#include "core/mesh/occlusion.h"
#include "core/mesh/parallel.h"
#include "core/mesh/tracer.h"
#include "tools/stump.h"
#include "tools/synthetic/noise.h"

namespace gradina::synthetic {
namespace {

constexpr float voxel = 0.0025F;
constexpr float dome_radius = 9;
constexpr int shadow_side = 400;
constexpr float shadow_reach = 2.5F;  // the ground's light is tabulated this far from the origin

Mesh stump_mesh() {
    const Vec3f middle{0, 0, 0.5F};
    const Solid cautious = [&](const Vec3f& p) { return 0.6F * stump_distance(p + middle); };
    SurfaceField field = sample_field(cautious, {0.8F, 0.8F, 0.52F}, voxel);
    field.origin += middle;
    return extract_surface(field);
}

// What an sRGB colour is multiplied by.
Vec3f light_at(const Tracer& tracer, const Vec3f& point, const Vec3f& normal, int rays) {
    const Vec3f start = point + normal * voxel;
    const float twist = 7 * random_at((point * 5000.0F).as<int>()).x;
    float sky = 0, sun = 0;
    for (int ray = 0; ray < rays; ++ray) {
        const Vec3f any = normal * 1.001F + spiral_direction(ray, rays, twist);
        const Vec3f to_sun = normalized(Vec3f{0.45F, -0.4F, 0.8F} + spiral_direction(ray, rays, twist) * 0.3F);
        sky += tracer.blocked(start, any, 9) ? 0.25F : any.z > 0 ? 1 : 0.55F;
        sun += dot(to_sun, normal) <= 0 || tracer.blocked(start, to_sun, 9) ? 0 : dot(to_sun, normal);
    }
    const Vec3f linear =
        (Vec3f{0.62F, 0.66F, 0.72F} * sky + Vec3f{0.58F, 0.52F, 0.42F} * sun) / static_cast<float>(rays);
    return {std::pow(linear.x, 0.4545F), std::pow(linear.y, 0.4545F), std::pow(linear.z, 0.4545F)};
}

Vec3f paving(const Vec3f& point) {
    const Vec3f grain = fractal(point * 9.0F, 4, 0.8F);
    const Speck stone = nearest_speck(point * 2.6F + grain * 0.025F);
    const Vec3f face = mix({0.52F, 0.52F, 0.53F}, {0.68F, 0.63F, 0.55F}, stone.random.x);
    return mix({0.3F, 0.33F, 0.21F}, face, ramp(0.015F, 0.05F, stone.margin)) * (1 + 0.11F * grain.z);
}

Vec3f foliage(const Vec3f& point) {
    return mix({0.16F, 0.26F, 0.14F}, {0.55F, 0.65F, 0.36F}, ramp(-1.1F, 1.3F, fractal(point * 1.2F, 4, 0.75F).x));
}

class Garden {
public:
    Garden()
        : mesh_(stump_mesh()), tracer_(mesh_), colours_(mesh_.positions.size()), shadow_(shadow_side * shadow_side) {
        for_each_item(colours_.size(), {}, "", [&](std::uint32_t vertex) {
            const Vec3f &point = mesh_.positions[vertex], &normal = mesh_.normals[vertex];
            colours_[vertex] = scale(stump_colour(point, normal), light_at(tracer_, point, normal, 16));
        });
        for_each_item(shadow_.size(), {}, "", [&](int index) {
            const Vec3f place = Vec3i{index % shadow_side, index / shadow_side, 0}.as<float>() * (2.0F / shadow_side);
            shadow_[index] = light_at(tracer_, (place - Vec3f{1, 1, 0}) * shadow_reach, {0, 0, 1}, 64);
        });
    }

    [[nodiscard]] Vec3f look(const Vec3f& origin, const Vec3f& direction) const {
        const float dome = distance_to_dome(origin, direction, dome_radius);
        const float reach = direction.z < 0 ? std::min(dome, -origin.z / direction.z) : dome;
        if (const auto hit = tracer_.first_hit(origin, direction, reach)) {
            return blend(colours_, mesh_.faces[hit->face], hit->weights);
        }
        const Vec3f point = origin + direction * reach;
        return reach < dome ? scale(paving(point), ground_light(point)) : foliage(point);
    }

private:
    [[nodiscard]] Vec3f ground_light(const Vec3f& point) const {
        const auto place = [](float v) {
            return std::clamp((v / shadow_reach + 1) * shadow_side / 2, 0.0F, shadow_side - 2.0F);
        };
        const float x = place(point.x), y = place(point.y);
        const Vec3f* cell = &shadow_[static_cast<int>(y) * shadow_side + static_cast<int>(x)];
        const float across = x - std::trunc(x);
        return mix(mix(cell[0], cell[1], across), mix(cell[shadow_side], cell[shadow_side + 1], across),
                   y - std::trunc(y));
    }

    Mesh mesh_;
    Tracer tracer_;
    std::vector<Vec3f> colours_;
    std::vector<Vec3f> shadow_;
};

}  // namespace

World sample_world() {
    return [garden = std::make_shared<const Garden>()](const Vec3f& origin, const Vec3f& direction) {
        return garden->look(origin * 1.04F - Vec3f{0, 0, 0.1F}, direction);  // keeps the roots in the picture
    };
}

}  // namespace gradina::synthetic

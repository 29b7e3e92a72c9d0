#include "tools/synthetic/shapes.h"

#include <algorithm>

#include "core/base/thread_pool.h"

namespace gradina::synthetic {
namespace {

float figure_distance(const Vec3f& p) {
    const float block = box_distance(p - Vec3f{0, 0, 0.15F}, {0.28F, 0.22F, 0.2F}) - 0.05F;
    const float ball = length(p - Vec3f{-0.05F, 0, 0.65F}) - 0.32F;
    const float from_circle = length(Vec3f{p.x - 0.33F, 0, p.z - 0.66F}) - 0.19F;
    const float ring = length(Vec3f{from_circle, p.y, 0}) - 0.04F;
    return std::min({block, ball, ring});
}

}  // namespace

float box_distance(const Vec3f& from_centre, const Vec3f& half_size) {
    const Vec3f out = Vec3f{std::abs(from_centre.x), std::abs(from_centre.y), std::abs(from_centre.z)} - half_size;
    const Vec3f beyond{std::max(out.x, 0.0F), std::max(out.y, 0.0F), std::max(out.z, 0.0F)};
    return length(beyond) + std::min(std::max({out.x, out.y, out.z}), 0.0F);
}

float distance(Shape shape, const Vec3f& world) {
    if (shape == Shape::sphere) return length(world - Vec3f{0, 0, 0.4F}) - 0.5F;
    if (shape == Shape::figure) return figure_distance(world);
    return std::min(-box_distance(world - Vec3f{0, 0, 1}, {2, 1.5F, 1}), figure_distance(world - Vec3f{1.3F, 0.9F, 0}));
}

Vec3f normal_of(const Solid& solid, const Vec3f& point, float step) {
    Vec3f sum{0, 0, 1e-12F};
    for (const Vec3f& corner : {Vec3f{1, 1, 1}, Vec3f{1, -1, -1}, Vec3f{-1, 1, -1}, Vec3f{-1, -1, 1}}) {
        sum += corner * solid(point + corner * step);
    }
    return normalized(sum);
}

SurfaceField sample_field(const Solid& solid, const Vec3f& half_size, float voxel) {
    constexpr int side = SurfaceField::side;
    constexpr float reach = side;  // in voxels: a brick's half diagonal, and a cell's diagonal beyond it
    SurfaceField field{-half_size, voxel};
    const auto voxels_from = [&](const Vec3f& lattice) { return solid(field.origin + lattice * voxel) / voxel; };

    const Vec3i count = (half_size * (2 / (voxel * side))).as<int>() + Vec3i{1, 1, 1};
    for (int index = 0; index < count.x * count.y * count.z; ++index) {
        const Vec3i position{index % count.x, index / count.x % count.y, index / (count.x * count.y)};
        const Vec3f middle = (position * side).as<float>() + Vec3f{3.5F, 3.5F, 3.5F};
        if (std::abs(voxels_from(middle)) < reach) field.bricks.push_back({position});
    }
    parallel_for(static_cast<int>(field.bricks.size()), [&](int number) {
        SurfaceField::Brick& brick = field.bricks[number];
        brick.colour.fill({128, 128, 128});
        for (int index = 0; index < SurfaceField::points_per_brick; ++index) {
            const Vec3i within{index % side, index / side % side, index / (side * side)};
            brick.distance[index] = voxels_from((brick.position * side + within).as<float>());
        }
    });
    return field;
}

}  // namespace gradina::synthetic

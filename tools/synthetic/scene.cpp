#include "tools/synthetic/scene.h"

#include <algorithm>
#include <numbers>

#include "core/base/format.h"
#include "tools/synthetic/noise.h"
#include "tools/synthetic/render.h"

namespace gradina::synthetic {
namespace {

constexpr double orbit_radius = 2.4;

double focal_length(const Shoot& shoot) {
    return std::min(shoot.width, shoot.height) * (shoot.shape == Shape::room ? 0.8 : 1.6);
}

Region region_of(Shape shape) {
    const bool room = shape == Shape::room;
    const double middle = room ? 1 : 0.5;
    const Mat3d turn = rotation_about({0, 0, room ? std::numbers::pi : 0.4});
    return {{turn, {0, 0, -middle}}, room ? Vec3d{2.2, 1.7, 1.2} : Vec3d{0.75, 0.75, 0.62}, -middle};
}

// Random places in the region, each slid onto the nearest surface.
std::vector<TiePoint> tie_points(Shape shape, const Region& region) {
    const Solid solid = [shape](const Vec3f& p) { return std::min(distance(shape, p), p.z); };
    std::vector<TiePoint> points;
    for (int index = 0; index < 1000; ++index) {
        const Vec3d place = scale(random_at({index, 1, 2}).as<double>() * 2.0 - Vec3d{1, 1, 1}, region.half_size);
        Vec3f point = (inverse(region.region_from_world) * place).as<float>();
        if (solid(point) < 0) continue;
        point -= normal_of(solid, point, 1e-3F) * solid(point);
        if (std::abs(solid(point)) < 1e-4F) points.push_back({point.as<double>(), {160, 130, 100}});
    }
    return points;
}

}  // namespace

Camera orbit_camera(const Shoot& shoot, double turn) {
    const double focal = focal_length(shoot);
    const Pinhole lens{shoot.width, shoot.height, focal, focal, shoot.width / 2.0, shoot.height / 2.0};
    const double angle = 2 * std::numbers::pi * turn;
    const Vec3d outward{std::cos(angle), std::sin(angle), 0};
    const Vec3d up{0, 0, 1};
    if (shoot.shape == Shape::room) {
        const Vec3d eye = outward * 0.7 + up * (1.1 + 0.2 * std::cos(3 * angle));
        return {lens, look_at(eye, up * (1 + 0.5 * std::sin(5 * angle)) - outward, up)};
    }
    const double elevation = 0.48 + 0.3 * std::sin(3 * angle);
    const Vec3d target = up * 0.45;
    return {lens,
            look_at(target + (outward * std::cos(elevation) + up * std::sin(elevation)) * orbit_radius, target, up)};
}

Scene make_scene(const Shoot& shoot) {
    Scene scene;
    scene.kind = shoot.shape == Shape::room ? SceneKind::indoor : SceneKind::object;
    scene.region = region_of(shoot.shape);
    scene.points = tie_points(shoot.shape, scene.region);
    for (int index = 0; index < shoot.views; ++index) {
        const Camera camera = orbit_camera(shoot, static_cast<double>(index) / shoot.views);
        scene.views.push_back({formatted("{:06}.png", index), camera,
                               std::make_shared<Image>(render(world_of(shoot.shape), camera, shoot.samples))});
    }
    return scene;
}

float distance_in_region(Shape shape, const Region& region, const Vec3f& point) {
    return distance(shape, (inverse(region.region_from_world) * point.as<double>()).as<float>());
}

double pixel_size(const Shoot& shoot) { return (orbit_radius - 0.3) / focal_length(shoot); }

}  // namespace gradina::synthetic

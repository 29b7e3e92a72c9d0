#include "app/viewport/navigation.h"

#include <algorithm>
#include <numbers>

namespace gradina {
namespace {

constexpr double radians_per_height = 4;
constexpr double steepest = std::numbers::pi / 2 - 1e-4;

}  // namespace

Rigid Navigation::camera_from_world(const Region& region) const {
    const Mat3d& axes = region.region_from_world.rotation;
    const Vec3d back = Vec3d{std::cos(pitch) * std::cos(yaw), std::cos(pitch) * std::sin(yaw), std::sin(pitch)} * axes;
    const Mat3d rotation = look_at(back, {}, axes.z).rotation;
    return {rotation, -(rotation * (pivot + back * distance))};
}

void Navigation::orbit(double dx, double dy) {
    yaw -= dx * radians_per_height;
    pitch = std::clamp(pitch + dy * radians_per_height, -steepest, steepest);
}

void Navigation::pan(const Region& region, double dx, double dy) {
    move(region, Vec3d{-dx, -dy, 0} * (distance / focal_over_height));
}

void Navigation::zoom(const Region& region, double notches) {
    const double size = length(region.half_size);
    distance = std::clamp(distance * std::pow(0.87, notches), size / 100, size * 100);
}

void Navigation::look(const Region& region, double dx, double dy) {
    const Vec3d eye = inverse(camera_from_world(region)).translation;
    orbit(dx / 3, dy / 3);
    pivot += eye - inverse(camera_from_world(region)).translation;
}

void Navigation::move(const Region& region, const Vec3d& step) { pivot += step * camera_from_world(region).rotation; }

void Navigation::frame(const Vec3d& centre, double radius) {
    pivot = centre;
    distance = radius * std::hypot(1.0, 2 * focal_over_height);
}

void Navigation::frame_box(const Region& region, const Vec3d& centre, const Vec3d& half_size, double aspect) {
    constexpr double share_filled = 0.92;
    const Mat3d camera_from_region = camera_from_world(region).rotation * transposed(region.region_from_world.rotation);
    const double depth_per_height = 2 * focal_over_height * std::min(aspect, 1.0) / share_filled;
    pivot = inverse(region.region_from_world) * centre;
    distance = length(region.half_size) / 100;
    for (int i = 0; i < 8; ++i) {
        const Vec3d corner =
            camera_from_region * scale(half_size, Vec3d(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1));
        distance =
            std::max(distance, depth_per_height * std::max(std::abs(corner.x) / aspect, std::abs(corner.y)) - corner.z);
    }
}

void Navigation::place(const Region& region, const Vec3d& eye, const Vec3d& target) {
    const Vec3d back = region.region_from_world.rotation * (eye - target);
    pivot = target;
    distance = std::max(length(back), length(region.half_size) / 100);
    yaw = std::atan2(back.y, back.x);
    pitch = std::clamp(std::atan2(back.z, std::hypot(back.x, back.y)), -steepest, steepest);
}

}  // namespace gradina

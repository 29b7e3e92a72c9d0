#include "core/train/ball_scene.h"

#include <numbers>

#include "core/base/thread_pool.h"

namespace gradina {
namespace {

constexpr double ball_radius = 0.8;

// Waves in unrelated directions, so that no two places look alike. The shortest are a few pixels long.
Rgba ball_pattern(const Vec3d& p, double finest) {
    const auto channel = [&](double phase) {
        double sum = 0;
        for (int wave = 1; wave <= 8; ++wave) {
            const Vec3d direction =
                normalized(Vec3d{std::sin(wave * 2.4 + phase), std::cos(wave * 3.7), std::sin(wave * 5.1)});
            sum += std::sin(dot(p, direction) * finest / (1 + 0.4 * wave) + wave * phase);
        }
        return static_cast<std::uint8_t>(128 + 15 * sum);
    };
    return {channel(0.3), channel(0.5), channel(1.1)};
}

// The cameras look down steeply enough that every ray meets the ball or the floor.
Vec3d ball_hit(const Vec3d& eye, const Vec3d& direction) {
    const double closest = -dot(eye, direction);
    const double inside = ball_radius * ball_radius - dot(eye, eye) + closest * closest;
    return eye + direction * (inside > 0 ? closest - std::sqrt(inside) : -(ball_radius + eye.z) / direction.z);
}

}  // namespace

Scene ball_scene(int views, int side) {
    Scene scene{.views = std::vector<View>(views), .region = {.ground = -ball_radius}};
    const Pinhole lens{side, side, 1.5 * side, 1.5 * side, side / 2.0, side / 2.0};
    parallel_for(views, [&](int index) {
        const double turn = 2 * std::numbers::pi * index / views;
        const Vec3d eye{2.8 * std::cos(turn), 2.8 * std::sin(turn), 1.9 + 0.3 * (index % 2)};
        const auto image = std::make_shared<Image>(side, side);
        const View& view = scene.views[index] = {"", {lens, look_at(eye, {}, {0, 0, 1})}, image};
        for (int y = 0; y < side; ++y) {
            for (int x = 0; x < side; ++x) {
                const Vec3d direction = normalized(lens.ray(x + 0.5, y + 0.5) * view.camera.camera_from_world.rotation);
                image->at(x, y) = ball_pattern(ball_hit(eye, direction), 0.7 * side);
            }
        }
    });
    return scene;
}

}  // namespace gradina

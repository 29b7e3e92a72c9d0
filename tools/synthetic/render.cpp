#include "tools/synthetic/render.h"

#include <algorithm>

#include "core/base/thread_pool.h"
#include "tools/synthetic/noise.h"

namespace gradina::synthetic {
namespace {

constexpr float dome_radius = 8;

// Mostly light and dark, which is what feature detectors and stereo see, with some hue.
Vec3f mottled(const Vec3f& base, const Vec3f& point) {
    const Vec3f pattern = fractal(point, 3, 0.85F);
    return base + Vec3f{1, 1, 1} * (0.22F * pattern.x) + Vec3f{pattern.y, 0, pattern.z} * 0.1F;
}

// Sphere tracing. Returns `limit` on a miss.
float march(Shape shape, const Vec3f& origin, const Vec3f& direction, float limit) {
    float along = 0;
    for (int step = 0; step < 200 && along < limit; ++step) {
        const float gap = distance(shape, origin + direction * along);
        along += gap;
        if (gap < 2e-4F) break;
    }
    return std::min(along, limit);
}

Vec3f trace(Shape shape, const Vec3f& origin, const Vec3f& direction) {
    const float dome = distance_to_dome(origin, direction, dome_radius);
    const float limit = shape != Shape::room && direction.z < 0 ? std::min(dome, -origin.z / direction.z) : dome;
    const float along = march(shape, origin, direction, limit);
    const Vec3f point = origin + direction * along;
    if (along < limit) return surface_colour(shape, point);
    return limit < dome ? mottled({0.42F, 0.46F, 0.38F}, point * 4.0F) : mottled({0.45F, 0.52F, 0.62F}, point);
}

// The R2 low-discrepancy sequence, moved so that its mean is the pixel's centre.
std::vector<Vec3d> pixel_offsets(int samples) {
    std::vector<Vec3d> offsets;
    Vec3d mean{};
    for (int index = 0; index < samples; ++index) {
        offsets.push_back({std::fmod(index * 0.754877666, 1.0), std::fmod(index * 0.569840291, 1.0), 0});
        mean += offsets.back() / static_cast<double>(samples);
    }
    for (Vec3d& offset : offsets) offset += Vec3d{0.5, 0.5, 0} - mean;
    return offsets;
}

}  // namespace

float distance_to_dome(const Vec3f& origin, const Vec3f& direction, float radius) {
    const float nearest = -dot(origin, direction);
    return nearest + std::sqrt(nearest * nearest + radius * radius - dot(origin, origin));
}

Vec3f surface_colour(Shape shape, const Vec3f& point) {
    const Vec3f normal = normal_of([shape](const Vec3f& p) { return distance(shape, p); }, point, 1e-3F);
    const float light = 0.85F + 0.15F * dot(normal, {0.48F, -0.36F, 0.8F});
    return mottled({0.62F, 0.5F, 0.4F}, point * (shape == Shape::room ? 4.0F : 7.0F)) * light;
}

World world_of(Shape shape) {
    return [shape](const Vec3f& origin, const Vec3f& direction) { return trace(shape, origin, direction); };
}

Image render(const World& world, const Camera& camera, int samples, const Flaws& flaws) {
    Image image(camera.lens.width, camera.lens.height);
    const Vec3f eye = camera.centre().as<float>();
    const std::vector<Vec3d> offsets = pixel_offsets(samples);
    const auto look = [&](double u, double v) {
        const Vec3d ray = camera.lens.ray(u, v);
        const double radius2 = ray.x * ray.x + ray.y * ray.y;
        const double spread = 1 + flaws.distortion * radius2;
        const Vec3d direction = Vec3d{ray.x * spread, ray.y * spread, 1} * camera.camera_from_world.rotation;
        return world(eye, normalized(direction.as<float>())) * static_cast<float>(1 - flaws.vignetting * radius2);
    };
    const auto byte = [&](float sum) {
        return static_cast<std::uint8_t>(std::lround(255 * std::clamp(sum * flaws.exposure / samples, 0.0F, 1.0F)));
    };
    parallel_for(image.height, [&](int y) {
        for (int x = 0; x < image.width; ++x) {
            Vec3f sum{};
            for (const Vec3d& offset : offsets) sum += look(x + offset.x, y + offset.y);
            image.at(x, y) = {byte(sum.x), byte(sum.y), byte(sum.z)};
        }
    });
    return image;
}

}  // namespace gradina::synthetic

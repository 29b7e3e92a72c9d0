#include "core/io/lens.h"

namespace gradina {
namespace {

// Both points are at depth 1.
Vec3d distort(const Lens& lens, const Vec3d& v) {
    const auto& [pinhole, fisheye, k, p] = lens;
    const double r2 = v.x * v.x + v.y * v.y;
    if (fisheye) {
        if (r2 == 0) return v;
        const double angle = std::atan(std::sqrt(r2));
        const double a2 = angle * angle;
        const double gain = angle * (1 + a2 * (k[0] + a2 * (k[1] + a2 * (k[2] + a2 * k[3])))) / std::sqrt(r2);
        return {v.x * gain, v.y * gain, 1};
    }
    const double gain = (1 + r2 * (k[0] + r2 * (k[1] + r2 * k[2]))) / (1 + r2 * (k[3] + r2 * (k[4] + r2 * k[5])));
    return {v.x * gain + 2 * p[0] * v.x * v.y + p[1] * (r2 + 2 * v.x * v.x),
            v.y * gain + 2 * p[1] * v.x * v.y + p[0] * (r2 + 2 * v.y * v.y), 1};
}

}  // namespace

Pixel Lens::project(const Vec3d& point) const {
    const Vec3d pixel = pinhole.project(distort(*this, point / point.z));
    return {pixel.x, pixel.y};
}

// Newton's method, with slopes by differences so that one formula serves both models.
Vec3d Lens::ray(const Pixel& pixel) const {
    constexpr double step = 1e-6;
    const Vec3d wanted = pinhole.ray(pixel.x, pixel.y);
    Vec3d v = wanted;
    for (int iteration = 0; iteration < 30; ++iteration) {
        const Vec3d here = distort(*this, v);
        const Vec3d error = wanted - here;
        if (dot(error, error) < 1e-20) break;
        const Vec3d dx = (distort(*this, v + Vec3d{step, 0, 0}) - here) / step;
        const Vec3d dy = (distort(*this, v + Vec3d{0, step, 0}) - here) / step;
        v += Vec3d{cross(error, dy).z, cross(dx, error).z, 0} / cross(dx, dy).z;
    }
    return v;
}

}  // namespace gradina

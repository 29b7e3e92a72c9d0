// Pinhole cameras in OpenCV's axes: x right, y down, z forward. The top-left pixel's centre is (0.5, 0.5).
#pragma once

#include "core/math/rigid.h"

namespace gradina {

// All in pixels.
struct Pinhole {
    int width = 0;
    int height = 0;
    double fx = 0;
    double fy = 0;
    double cx = 0;
    double cy = 0;

    // The pixel position in x and y, and the depth in z.
    [[nodiscard]] Vec3d project(const Vec3d& p) const { return {fx * p.x / p.z + cx, fy * p.y / p.z + cy, p.z}; }

    // The point at depth 1 behind a pixel position.
    [[nodiscard]] Vec3d ray(double u, double v) const { return {(u - cx) / fx, (v - cy) / fy, 1}; }

    // Whether a result of `project` is in front of the camera and inside the picture.
    [[nodiscard]] bool frames(const Vec3d& p) const {
        return p.z > 0 && p.x >= 0 && p.y >= 0 && p.x < width && p.y < height;
    }

    // The same field of view at another picture size.
    [[nodiscard]] Pinhole resized(int new_width, int new_height) const {
        const double sx = static_cast<double>(new_width) / width;
        const double sy = static_cast<double>(new_height) / height;
        return {new_width, new_height, fx * sx, fy * sy, cx * sx, cy * sy};
    }

    friend bool operator==(const Pinhole&, const Pinhole&) = default;
};

struct Camera {
    Pinhole lens;
    Rigid camera_from_world;

    [[nodiscard]] Vec3d centre() const { return inverse(camera_from_world).translation; }
    [[nodiscard]] Vec3d forward() const { return camera_from_world.rotation.z; }
    [[nodiscard]] Vec3d project(const Vec3d& world) const { return lens.project(camera_from_world * world); }
};

// The `camera_from_world` of a camera at `eye` that looks at `target`, with `up` towards the top of its picture.
inline Rigid look_at(const Vec3d& eye, const Vec3d& target, const Vec3d& up) {
    const Vec3d forward = normalized(target - eye);
    const Vec3d right = normalized(cross(forward, up));
    const Mat3d rotation{right, cross(forward, right), forward};
    return {rotation, -(rotation * eye)};
}

}  // namespace gradina

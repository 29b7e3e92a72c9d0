#include "core/train/memory_plan.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/train/frame.h"
#include "core/train/schedule.h"

namespace gradina {
namespace {

// Each has a margin for the copies that are made while the bricks are rebuilt.
constexpr double bytes_per_square_voxel = 2000;  // the band of bricks, with Adam's state
constexpr double bytes_per_pixel = 10;           // its colour and grey, and its part of a tile
constexpr double bytes_per_starting_point = 64;  // the votes, and the first bricks

double photo_bytes(const Scene& scene, double pixel, double voxel) {
    double largest = 0;
    for (const View& view : scene.views) largest = std::max<double>(largest, view.image->pixels.size());
    return bytes_per_pixel * largest * scene.views.size() *
           std::pow(std::min(training_pixels_per_voxel * pixel / voxel, 1.0), 2);
}

}  // namespace

void require_memory_to_start(double bytes, const Scene& scene) {
    const double voxel = coarsest_voxel(scene);
    const Vec3d points = scene.region.half_size * (2 / voxel);
    const double needed =
        bytes_per_starting_point * points.x * points.y * points.z + photo_bytes(scene, pixel_footprint(scene), voxel);
    if (needed <= bytes) return;
    throw Error("Training needs {:.2f} GB of memory, and {:.2f} GB is free: close other programs, or use fewer frames.",
                needed / 1e9, bytes / 1e9);
}

double finest_voxel_within(double bytes, const Scene& scene, double area) {
    constexpr double step = 1.05;
    const double pixel = pixel_footprint(scene);
    const auto fits = [&](double voxel) {
        return bytes_per_square_voxel * area / (voxel * voxel) + photo_bytes(scene, pixel, voxel) <= bytes;
    };
    double voxel = coarsest_voxel(scene);
    while (voxel > pixel && fits(voxel / step)) voxel /= step;
    return voxel;
}

}  // namespace gradina

// Small training runs on a known shape.
#pragma once

#include <cmath>
#include <map>
#include <tuple>

#include "core/train/training.h"
#include "tools/synthetic/scene.h"

namespace gradina {

inline const Scene& small_scene() {
    static const Scene scene = synthetic::make_scene();
    return scene;
}

inline void train_until(Training& training, double progress) {
    while (training.totals().progress < progress) training.step();
}

// The mean error of the field's distances beside the shape's upper parts, in pixels.
inline double field_error(const SurfaceField& field) {
    const synthetic::Shoot shoot;
    const Region& region = small_scene().region;
    double sum = 0;
    int count = 0;
    for (const SurfaceField::Brick& brick : field.bricks) {
        for (int k = 0; k < SurfaceField::points_per_brick; ++k) {
            const Vec3i point = brick.position * SurfaceField::side + Vec3i{k & 7, k >> 3 & 7, k >> 6};
            const Vec3f position = field.origin + point.as<float>() * field.voxel;
            if (std::abs(brick.distance[k]) > 0.5F || position.z < *region.ground + 0.1) continue;
            sum += std::abs(synthetic::distance_in_region(shoot.shape, region, position) -
                            brick.distance[k] * field.voxel);
            ++count;
        }
    }
    return count > 1000 ? sum / count / synthetic::pixel_size(shoot) : HUGE_VAL;
}

// The mean difference of the distances in the bricks that two fields share, in voxels.
inline double field_difference(const SurfaceField& a, const SurfaceField& b) {
    const auto key = [](const Vec3i& p) { return std::tuple(p.x, p.y, p.z); };
    std::map<std::tuple<int, int, int>, const SurfaceField::Brick*> others;
    for (const SurfaceField::Brick& brick : b.bricks) others[key(brick.position)] = &brick;
    double sum = 0;
    double count = 0;
    for (const SurfaceField::Brick& brick : a.bricks) {
        const auto other = others.find(key(brick.position));
        if (other == others.end()) continue;
        for (int k = 0; k < SurfaceField::points_per_brick; ++k)
            sum += std::abs(brick.distance[k] - other->second->distance[k]);
        count += SurfaceField::points_per_brick;
    }
    return count > 0 ? sum / count : HUGE_VAL;
}

// The surface after the stereo start and a number of steps.
inline SurfaceField surface_after(int steps, const OpenRanks& ranks) {
    Training training(small_scene(), {.quality = Quality::fine}, ranks);
    training.start({});
    for (int step = 0; step < steps; ++step) training.step();
    return training.surface();
}

// The surface a number of steps on from a checkpoint.
inline SurfaceField surface_after(int steps, const OpenRanks& ranks, const std::filesystem::path& checkpoint) {
    Training training(small_scene(), {.quality = Quality::draft}, ranks);
    training.restore(checkpoint);
    for (int step = 0; step < steps; ++step) training.step();
    return training.surface();
}

inline void save_half_trained(const OpenRanks& ranks, const std::filesystem::path& checkpoint) {
    Training training(small_scene(), {.quality = Quality::draft}, ranks);
    training.start({});
    train_until(training, 0.55);
    training.save(checkpoint);
}

}  // namespace gradina

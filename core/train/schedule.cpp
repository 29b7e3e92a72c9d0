#include "core/train/schedule.h"

#include <algorithm>
#include <array>

#include "core/train/frame.h"

namespace gradina {
namespace {

constexpr std::array<double, level_count + 1> level_starts{0, 0.22, 0.5, 1};

// In voxels, as each level begins and ends. A soft surface feels outlines from afar, and a sharp one lies truer.
constexpr std::array<std::array<float, 2>, level_count> softnesses{{{1.2F, 0.7F}, {0.9F, 0.5F}, {0.7F, 0.4F}}};

// What `standard` spends on an object, and the area in square voxels that those rays can bring to rest.
constexpr double standard_rays = 100e6;
constexpr double standard_voxels = 270e3;
constexpr double most_voxels = 2e6;  // about 3 GB
constexpr double least_pixels_per_voxel = 1.3;

float ramp(double x, double from, double to) {
    return static_cast<float>(std::clamp((x - from) / (to - from), 0.0, 1.0));
}

float geometric(float from, float to, float fraction) { return from * std::pow(to / from, fraction); }

// The factor on a rate with which a longer run takes shorter steps, and goes no further than one of `full_length`.
float slowing(double length, double full_length) {
    return static_cast<float>(full_length / std::max(length, full_length));
}

// Nothing lies behind a room's walls, stereo finds them well, and much of them is seen by few views, which would rather
// bend them than leave a colour unexplained. Given way enough, the priors round off what no ray reaches.
void suit_a_room(StepSettings& settings, double level_sweeps) {
    settings.loss.empty_bonus = 0;
    settings.lumps = 0;
    settings.loss.edge /= 6;
    settings.loss.shading /= 4;
    settings.patches.weight *= 2;
    settings.priors.curvature *= 8;  // flat walls, but no more force on their corners
    settings.priors.crease /= 8;
    settings.distance_rate *= slowing(level_sweeps, 40) / 3;
}

}  // namespace

double level_start(int level) { return level_starts[level]; }

int level_at(double progress) {
    return static_cast<int>(std::upper_bound(level_starts.begin(), level_starts.end() - 1, progress) -
                            level_starts.begin()) -
           1;
}

double coarsest_voxel(const Scene& scene) {
    const Vec3d size = scene.region.half_size * 2.0;
    const double side = is_a_place(scene.kind) ? 220 : 150;
    constexpr double longest_side = 2000;  // binds only a box like a sheet or a needle
    return std::max({std::cbrt(size.x * size.y * size.z) / side, 2 * pixel_footprint(scene),
                     std::max({size.x, size.y, size.z}) / longest_side});
}

// More rays buy both a finer lattice and more updates of it.
Budget budget_for(double rays, const Scene& scene, double area) {
    const double voxels = std::min(standard_voxels * std::pow(rays / standard_rays, 0.65), most_voxels);
    const double voxel = std::max(std::sqrt(area / voxels), least_pixels_per_voxel * pixel_footprint(scene));
    return {std::min(voxel, coarsest_voxel(scene)), rays};
}

Budget budget_for(Quality quality, const Scene& scene, double area) {
    constexpr double most_rays_per_pixel = 600;  // of surface: small photos have no more to tell
    const double effort = std::array{0.2, 1.0, 4.0}[static_cast<int>(quality)];
    const double pixels = area / std::pow(pixel_footprint(scene), 2);
    return budget_for(
        effort * std::clamp(pixels * most_rays_per_pixel, 1e7, standard_rays * (is_a_place(scene.kind) ? 3 : 1)), scene,
        area);
}

double voxel_at(int level, double coarsest, double finest) {
    return coarsest * std::pow(finest / coarsest, static_cast<double>(level) / (level_count - 1));
}

StepSettings settings_at(const RunPoint& point, SceneKind kind) {
    const double progress = point.progress;
    const double sweeps = point.sweeps;
    const int level = level_at(progress);
    const float within = ramp(progress, level_starts[level], level_starts[level + 1]);
    const double level_share = level_starts[level + 1] - level_starts[level];
    const bool first = level == 0;
    const bool last = level + 1 == level_count;
    const float settling = geometric(1, last ? 0.1F : 0.4F, within);
    const float shared_rate = geometric(1, 0.1F, static_cast<float>(progress));
    // Given more way, the cameras would drift to explain highlights, and looking behind would dig pits in a subject of
    // its backdrop's colour.
    const float brevity = slowing(point.run_rays, 20e6);
    const float camera_rate = shared_rate * brevity;
    // Colours are learnt before the surface may move, and gloss after the colours, or each would explain the other
    // away.
    StepSettings settings{.loss = {.softness = geometric(softnesses[level][0], softnesses[level][1], within),
                                   .gloss = ramp(progress, 0.02, 0.1),
                                   .noise = 0.02F,
                                   .outlier = 0.3F,
                                   .shading = 0.25F,
                                   .plain = 0.01F,
                                   .edge = 0.067F,
                                   .empty_bonus = 0.008F},
                          .patches = {.weight = 0.05F, .reach = 0.4F, .tolerance = 0.3F, .slack = 5},
                          .lumps = 1 - ramp(progress / brevity, level_starts[1], level_starts[2]),
                          .priors = {.eikonal = 0.005F, .curvature = 0.004F, .albedo = 0.003F},
                          .distance_rate = 0.3F * settling * (first ? ramp(sweeps, 6, 16) : ramp(sweeps, 0, 8)),
                          .albedo_rate = 0.02F * settling * (first ? 3 - 2 * ramp(sweeps, 5, 15) : ramp(sweeps, -1, 5)),
                          .probe_rate = 0.02F * settling * ramp(sweeps, -1, 8),
                          .shared_rate = shared_rate,
                          .camera_rate = camera_rate * ramp(progress, 0.1, 0.15)};
    if (kind == SceneKind::indoor) suit_a_room(settings, point.run_rays * level_share / point.sweep_rays);
    return settings;
}

}  // namespace gradina

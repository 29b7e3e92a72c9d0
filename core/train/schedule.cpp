#include "core/train/schedule.h"

#include <algorithm>
#include <array>

#include "core/train/frame.h"
#include "core/train/knob.h"

namespace gradina {
namespace {

std::array<double, level_count + 1> level_starts() { return {0, KNOB(level1, 0.15F), KNOB(level2, 0.4F), 1}; }

float ramp(double x, double from, double to) { return static_cast<float>(std::clamp((x - from) / (to - from), 0.0, 1.0)); }

float geometric(float from, float to, float fraction) { return from * std::pow(to / from, fraction); }

}  // namespace

double level_start(int level) { return level_starts()[level]; }

int level_at(double progress) {
    const auto starts = level_starts();
    return static_cast<int>(std::upper_bound(starts.begin(), starts.end() - 1, progress) - starts.begin()) - 1;
}

double coarsest_voxel(const Scene& scene) {
    const Vec3d size = scene.region.half_size * 2.0;
    return std::max(std::cbrt(size.x * size.y * size.z) / KNOB(coarse_side, 150), 2 * pixel_footprint(scene));
}

double rays_per_voxel() { return KNOB(rays_per_voxel, 3); }

Budget budget_for(double rays, const Scene& scene, double area) {
    const double rays_per_finest_voxel = KNOB(density, 900);
    const double voxel = std::max(std::sqrt(area * rays_per_finest_voxel / rays), KNOB(finest, 1.3F) * pixel_footprint(scene));
    return {std::min(voxel, coarsest_voxel(scene)), rays};
}

Budget budget_for(Quality quality, const Scene& scene, double area) {
    const double effort = quality == Quality::draft ? 0.2 : quality == Quality::standard ? 1 : 4;
    const double pixels = area / std::pow(pixel_footprint(scene), 2);
    return budget_for(effort * std::min<double>(KNOB(mrays, 250) * 1e6, pixels * 1000), scene, area);
}

double voxel_at(int level, double coarsest, double finest) {
    return coarsest * std::pow(finest / coarsest, static_cast<double>(level) / (level_count - 1));
}

StepSettings settings_at(double progress, double sweeps) {
    const auto starts = level_starts();
    const int level = level_at(progress);
    const float within = ramp(progress, starts[level], starts[level + 1]);
    const bool last = level + 1 == level_count;
    const float settle = last ? geometric(1, KNOB(final_rate, 0.1F), within) : geometric(1, KNOB(level_rate, 0.4F), within);
    StepSettings s{};
    s.loss.softness = geometric(level == 0 ? KNOB(soft_first, 2.0F) : KNOB(soft0, 1.6F), last ? KNOB(soft_last, 1.0F) : KNOB(soft1, 1.2F), within);
    s.loss.gloss = ramp(progress, KNOB(gloss0, 0.02F), KNOB(gloss1, 0.1F)) * KNOB(gloss, 1);
    s.loss.noise = KNOB(noise, 0.02F);
    s.loss.outlier = KNOB(outlier, 0.3F);
    s.loss.plain = KNOB(plain, 0.01F);
    s.loss.shading = KNOB(shading, 0);
    s.patches = {KNOB(patch, 0.1F) * (level == 0 ? KNOB(patch0, 1) : 1), KNOB(reach, 0.4F), KNOB(patch_tol, 0.4F), int(KNOB(every, 2))};
    s.loss.empty_bonus = KNOB(empty_bonus, 0.01F);
    s.priors = {KNOB(eikonal, 0.01F), KNOB(curvature, 0.006F) * (level == 0 ? KNOB(curv0, 1) : 1), KNOB(crease, 0.3F), KNOB(albedo_tv, 0.003F), KNOB(band, 2.0F), level == 0 ? KNOB(area0, 0.02F) : last ? KNOB(area2, 0.0F) : KNOB(area1, 0.01F), level == 0 ? KNOB(fill0, 0) : last ? KNOB(fill2, 0.0F) : KNOB(fill1, 0)};
    s.distance_rate = KNOB(distance_rate, 0.15F) * settle * (level == 0 ? ramp(sweeps, 6, 16) : ramp(sweeps, 0, 8));
    s.albedo_rate = KNOB(albedo_rate, 0.02F) * settle * (level == 0 ? 1.0F + 2 * (1 - ramp(sweeps, 5, 15)) : ramp(sweeps, -1, 5));
    s.probe_rate = KNOB(probe_rate, 0.02F) * settle * ramp(sweeps, -1, 8);
    s.shared_rate = geometric(1, KNOB(shared_final, 0.1F), static_cast<float>(progress));
    s.camera_rate = s.shared_rate * ramp(progress, 0.1, 0.15);
    return s;
}

}  // namespace gradina

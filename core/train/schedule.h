// Everything that changes as training goes, as a function of its progress from 0 to 1.
#pragma once

#include "core/kernels/patch_loss.h"
#include "core/kernels/ray_loss.h"
#include "core/kernels/regularise.h"
#include "core/scene/scene.h"
#include "core/train/options.h"

namespace gradina {

constexpr int level_count = 3;
constexpr double training_pixels_per_voxel = 4;  // to which the photos are shrunk

double level_start(int level);
int level_at(double progress);

// The voxel of the stereo start and the first level, in world units.
double coarsest_voxel(const Scene& scene);

// How much work a run does.
struct Budget {
    double finest_voxel = 0;  // in world units
    double rays = 0;
};

// `area` is that of the surface which is seen, in world units.
Budget budget_for(Quality quality, const Scene& scene, double area);
Budget budget_for(double rays, const Scene& scene, double area);

double voxel_at(int level, double coarsest, double finest);

struct StepSettings {
    kernels::LossSettings loss;
    kernels::PatchSettings patches;
    float lumps;  // the weight of looking behind
    kernels::PriorSettings priors;
    float distance_rate;
    float albedo_rate;
    float probe_rate;
    float shared_rate;  // factors on the shared parameters' own rates
    float camera_rate;
};

// Where a run stands.
struct RunPoint {
    double progress = 0;
    double sweeps = 0;      // since the optimiser last started afresh
    double run_rays = 0;    // that the whole run is planned to take
    double sweep_rays = 1;  // at this level
};

StepSettings settings_at(const RunPoint& point, SceneKind kind = SceneKind::object);

}  // namespace gradina

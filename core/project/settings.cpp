#include "core/project/settings.h"

#include <cmath>
#include <tuple>

#include "core/base/error.h"
#include "core/classic/settings.h"

namespace gradina {
namespace {

constexpr double longest_training = 30 * 24 * 3600;

// Auto counts as the batch that it starts from, which projects saved without it have.
int batch_of(const Settings& settings) { return settings.training.rays_per_batch.value_or(default_rays_per_batch); }

std::optional<Region> corrected_region(const Settings& settings) {
    if (!settings.framing || settings.framing->region == settings.framing->guessed) return std::nullopt;
    return settings.framing->region;
}

// The other export options only choose the coordinates in which the same mesh is written.
auto mesh_recipe(const Settings& settings) {
    const ExportOptions& options = settings.exporting;
    return std::tuple(options.faces, options.texture_size, options.detail_levels, options.keep_ground,
                      settings.bake_onto, options.largest_piece, settings.meshing.resolution);
}

}  // namespace

Framing Settings::framing_for(const Region& guessed) const {
    if (framing && framing->guessed == guessed) return *framing;
    return {guessed, guessed};
}

void Settings::check() const {
    if (const int rays = batch_of(*this); rays < least_rays_per_batch(training.method) || rays > most_rays_per_batch)
        throw Error("Rays per batch must be from {} to {}, not {}.", least_rays_per_batch(training.method),
                    most_rays_per_batch, rays);
    if (training.accumulation < 1 || training.accumulation > most_accumulation)
        throw Error("A step must have from 1 to {} batches, not {}.", most_accumulation, training.accumulation);
    if (const double seconds = training.seconds.value_or(1);
        std::isnan(seconds) || seconds < 1 || seconds > longest_training) {
        throw Error("The training time must be from a second to 30 days, not {} s.", seconds);
    }
    if (importing.from_seconds < 0 || importing.to_seconds.value_or(INFINITY) <= importing.from_seconds) {
        throw Error("The part of the video to use must end after it starts.");
    }
    if (framing) {
        const Vec3d& half = framing->region.half_size;
        if (half.x <= 0 || half.y <= 0 || half.z <= 0) throw Error("The region is empty: reset the framing.");
    }
    if (importing.frames > most_capture_frames)
        throw Error("At most {} frames can be used, not {}.", most_capture_frames, importing.frames);
    if (importing.stride < 0) throw Error("The stride must be 1 or more, not {}.", importing.stride);
    if (meshing.resolution < 16 || meshing.resolution > 8192 || meshing.block < 2)
        throw Error("The mesh's resolution must be from 16 to 8192, and a block's 2 or more.");
    if (training.method != MethodKind::gradina) classic::asked_recipe(training.method, {}, training.settings);
    exporting.check();
}

bool same_frames(const Settings& a, const Settings& b) { return a.inputs == b.inputs && a.importing == b.importing; }

bool same_method(const Settings& a, const Settings& b) {
    return a.training.method == b.training.method && a.training.settings == b.training.settings;
}

bool same_schedule(const Settings& a, const Settings& b) {
    return a.training.seconds == b.training.seconds && (a.training.seconds || a.training.quality == b.training.quality);
}

bool same_tuning(const Settings& a, const Settings& b) {
    return batch_of(a) == batch_of(b) && a.training.accumulation == b.training.accumulation && a.devices == b.devices &&
           (a.training.method == MethodKind::gradina || a.training.exchange == b.training.exchange);
}

std::optional<Stage> first_voided(const Settings& before, const Settings& after) {
    if (!same_frames(before, after)) return Stage::import;
    if (before.solving != after.solving) return Stage::solve;
    if (corrected_region(before) != corrected_region(after) || !same_method(before, after)) return Stage::train;
    if (mesh_recipe(before) != mesh_recipe(after)) return Stage::mesh;
    return std::nullopt;
}

}  // namespace gradina

#include "core/solve/verdict.h"

#include <numbers>
#include <numeric>

#include "core/base/format.h"
#include "core/math/statistics.h"
#include "core/solve/contradiction.h"
#include "core/solve/geometry.h"

namespace gradina {
namespace {

// Of the sightings of long tracks in placed frames, the share that a fixed point explains.
double rigid_share(const Bundle& bundle, const Evidence& evidence) {
    const auto count = [&](const std::vector<Track>& tracks) {
        double total = 0;
        for (const Track& track : tracks) {
            const auto placed = std::ranges::count_if(track.sightings, [&](const Sighting& s) {
                return bundle.shots[s.frame].camera_from_world.has_value();
            });
            if (placed >= 3) total += static_cast<double>(placed);
        }
        return total;
    };
    return count(bundle.points) / std::max(1.0, count(evidence.tracks));
}

bool only_turns(const Evidence& evidence) {
    const auto flat = std::ranges::count_if(
        evidence.pairs, [&](const FramePair& pair) { return lacks_parallax(evidence.features, pair); });
    return static_cast<double>(flat) > 0.9 * static_cast<double>(evidence.pairs.size());
}

Diagnosis explain_failure(const Bundle& bundle, const Evidence& evidence) {
    if (median(measured(evidence.features, [](const Features& frame) { return frame.pixels.size(); })) < 60) {
        return {
            "The frames show almost no texture to track: shoot in focus and good light, with something patterned, such "
            "as newspaper, round the subject."};
    }
    if (!evidence.pairs.empty() && only_turns(evidence)) {
        return {
            "The views show no depth, as when the camera stays on one spot or sees only a flat surface: walk round the "
            "subject while you shoot.",
            true};
    }
    return {
        formatted("Only {} of {} views could be placed: shoot again with each view overlapping the last by two "
                  "thirds, and keep the subject still and in focus.",
                  bundle.placed(), bundle.shots.size())};
}

// Degrees of the circle that are not in a gap too wide to reconstruct across.
double degrees_covered(const std::vector<Vec3d>& directions) {
    constexpr double widest_gap = 60;
    std::vector<double> bearings =
        measured(directions, [](const Vec3d& v) { return std::atan2(v.y, v.x) * 180 / std::numbers::pi; });
    std::ranges::sort(bearings);
    bearings.push_back(bearings.front() + 360);
    double covered = 0;
    for (std::size_t i = 1; i < bearings.size(); ++i) {
        if (const double gap = bearings[i] - bearings[i - 1]; gap <= widest_gap) covered += gap;
    }
    // Seen from overhead, a few steps pass through every bearing.
    double spread = 0;
    for (const Vec3d& a : directions) {
        for (const Vec3d& b : directions) spread = std::max(spread, degrees_between(a, b));
    }
    return spread < 45 ? spread : covered;
}

}  // namespace

Diagnosis diagnose(const Bundle& bundle, const Evidence& evidence) {
    const bool enough =
        bundle.placed() >= std::max<int>(least_views, std::ssize(bundle.shots) / 2) && bundle.points.size() >= 50;
    if (!enough) return explain_failure(bundle, evidence);
    if (median(measured(bundle.points, [&](const Track& point) { return bundle.parallax(point); })) < 2) {
        return {"The camera moves too little to show depth: walk round the subject while you shoot."};
    }
    const double rigid = rigid_share(bundle, evidence);
    const bool bends = rigid < 0.8 && mean_error(bundle) > 0.4 * evidence.unit;
    if (bends || stillness_of_subject(bundle, evidence) < 0.7) {
        return {
            "The subject moves or bends between views, so it has no one shape: keep it still, and move only the "
            "camera.",
            true};
    }
    if (rigid < 0.7) {
        return {
            "The views do not fit one scene, as when the zoom changes or parts of it look alike: shoot again at one "
            "zoom, in smaller steps."};
    }
    return {};
}

double mean_error(const Bundle& bundle) {
    const std::vector<double> errors = bundle.errors();
    return errors.empty() ? 0 : std::reduce(errors.begin(), errors.end()) / static_cast<double>(errors.size());
}

void sum_up(Solution& solution) {
    const Scene& scene = solution.scene;
    const bool round_subject = !is_a_place(scene.kind);
    solution.coverage = degrees_covered(measured(scene.views, [&](const View& view) {
        const Camera camera = in_region_frame(view.camera, scene.region);
        return round_subject ? camera.centre() : camera.forward();
    }));
    solution.thin = solution.coverage < 240 && scene.kind != SceneKind::outdoor;
    solution.verdict = formatted("Placed {} of {} views, with a mean error of {:.2f} pixels.", scene.views.size(),
                                 solution.total_views, solution.reprojection_error);
    if (solution.thin) {
        solution.verdict += formatted(
            " Coverage is thin: they go only {:.0f} degrees round the {}, so its other sides will be missing; shoot "
            "all the way round for a whole mesh.",
            solution.coverage, round_subject ? "subject" : "room");
    }
}

}  // namespace gradina

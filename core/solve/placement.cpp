#include "core/solve/placement.h"

#include <algorithm>
#include <atomic>
#include <opencv2/core/mat.hpp>

#include "core/base/error.h"
#include "core/base/thread_pool.h"
#include "core/io/transforms.h"
#include "core/math/statistics.h"
#include "core/solve/alignment.h"
#include "core/solve/colmap.h"
#include "core/solve/contradiction.h"
#include "core/solve/keyframes.h"
#include "core/solve/shutter.h"
#include "core/solve/tracks.h"
#include "core/solve/verdict.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;

struct Effort {
    FeatureEffort features;
    int partners = 0;
    int mapped_per_frame = 0;
    bool careful = false;
};

constexpr Effort for_video{{0.25e6, 1500}, 5, 150, false};
constexpr Effort for_photos{{0.35e6, 2500}, 5, 200, false};
constexpr Effort for_few_photos{{0.45e6, 4000}, 5, 600, true};  // which are far apart
constexpr Effort thorough{{0.8e6, 6000}, 10, 600, true};
constexpr Effort for_tie_points{{0.2e6, 1200}, 3};
constexpr int adjusted_per_frame = 500;

Evidence gather_evidence(const Footage& footage, const Effort& effort, const Progress& progress) {
    Evidence evidence{.features = std::vector<Features>(footage.size())};
    std::atomic<int> done = 0;
    parallel_for(footage.size(), [&](int i) {
        const cv::Mat colour = footage.colour(i);
        evidence.features[i] = detect_features(colour, footage.levels(i, colour), effort.features);
        progress.advance(0.6 * ++done / footage.size(), "Finding features");
    });
    evidence.pairs = match_frames(evidence.features, effort.partners, footage.find, progress.part(0.6, 1));
    evidence.tracks = join_tracks(evidence.features, evidence.pairs);
    evidence.unit = median(measured(evidence.features, &Features::unit));
    return evidence;
}

Bundle as_imported(const Footage& footage) {
    Bundle bundle{footage.capture.lenses};
    for (int i = 0; i < footage.size(); ++i)
        bundle.shots.push_back({footage.frame(i).lens, footage.frame(i).camera_from_world});
    return bundle;
}

// Triangulates, and takes out the frames that too few points hold in place.
void settle(Bundle& bundle, const std::vector<Track>& tracks, double tolerance) {
    constexpr int least_sightings = 12;
    bundle.triangulate(tracks, tolerance);
    std::vector<int> sightings(bundle.shots.size());
    for (const Track& point : bundle.points) {
        for (const Sighting& sighting : point.sightings) ++sightings[sighting.frame];
    }
    const int before = bundle.placed();
    for (std::size_t i = 0; i < sightings.size(); ++i) {
        if (sightings[i] < least_sightings) bundle.shots[i].camera_from_world.reset();
    }
    if (bundle.placed() < before) settle(bundle, tracks, tolerance);
}

// The adjuster has no robust loss, so outliers are cut ever closer between its runs. The lens's centre is left free
// only if that fits clearly better: many paths of the camera hardly fix it.
Bundle refine(Bundle bundle, const Evidence& evidence, const Footage& footage, const fs::path& scratch,
              const Progress& progress) {
    settle(bundle, thin_tracks(evidence.tracks, bundle, evidence.pairs, adjusted_per_frame), 2 * evidence.unit);
    const std::vector<Track> tracks = align_sightings(bundle, footage, evidence.unit, progress.part(0, 0.4));
    double tolerance = 2 * evidence.unit;
    settle(bundle, tracks, tolerance);
    for (int round = 0; round < 3 && bundle.placed() >= least_views; ++round) {
        progress.advance(0.4 + 0.2 * round, "Refining cameras");
        const bool free_centre = round == 2;
        Bundle adjusted = adjust_bundle(bundle, free_centre, scratch, progress);
        adjusted.triangulate(bundle.points, 2 * evidence.unit);
        if (adjusted.points.empty() || (free_centre && mean_error(adjusted) > 0.98 * mean_error(bundle))) break;
        bundle = std::move(adjusted);
        tolerance = std::clamp(4 * median(bundle.errors()), 0.3 * evidence.unit, 2 * evidence.unit);
        settle(bundle, tracks, tolerance);
    }
    drop_contradicted(bundle, evidence);
    settle(bundle, tracks, tolerance);
    return bundle;
}

struct Attempt {
    Bundle bundle;
    Diagnosis diagnosis;
    std::size_t explained = 0;  // sightings, of every track

    [[nodiscard]] int worth() const { return diagnosis.fault.empty() ? bundle.placed() : 0; }
    [[nodiscard]] bool is_final() const { return diagnosis.hopeless || 10 * worth() >= 9 * std::ssize(bundle.shots); }
};

// Maps the frames from the lenses of `start`, and judges the result.
Attempt attempt(const Footage& footage, Bundle start, const Evidence& evidence, const Effort& effort, bool plain_lens,
                const fs::path& scratch, const Progress& progress) {
    Bundle bundle = std::move(start);
    if (!evidence.pairs.empty()) {
        const std::vector<Track> tracks = thin_tracks(evidence.tracks, bundle, evidence.pairs, effort.mapped_per_frame);
        const std::vector<Track> mapped = effort.careful ? tracks : in_keyframes(tracks, bundle.shots);
        bundle = map_frames(bundle, mapped, {effort.careful, plain_lens}, scratch, progress.part(0, 0.5));
        place_between_keyframes(bundle, tracks, mapped, 2 * evidence.unit);
        bundle = refine(bundle, evidence, footage, scratch, progress.part(0.5, 1));
    }
    Bundle judged = bundle;  // on every track, not only those that it was fitted to
    judged.triangulate(evidence.tracks, 1.5 * evidence.unit);
    return {bundle, diagnose(judged, evidence), judged.errors().size()};
}

// Whether the lens squeezes the middle of the picture's far edge by over a twentieth, as a fisheye does.
bool is_barrelled(const Lens& lens) {
    const double reach = std::max(lens.pinhole.width, lens.pinhole.height) / (2 * lens.pinhole.fx);
    return lens.project({reach, 0, 1}).x - lens.pinhole.cx < 0.95 * reach * lens.pinhole.fx;
}

// The barrelled lenses of an earlier try as fisheyes. With no such lens, all as those of an action camera.
Bundle as_fisheyes(const Footage& footage, const Bundle& earlier) {
    constexpr double radians_across = 2.4;  // from corner to corner
    const bool known = std::ranges::any_of(earlier.lenses, is_barrelled);
    Bundle bundle = as_imported(footage);
    for (std::size_t i = 0; i < bundle.lenses.size(); ++i) {
        if (known && !is_barrelled(earlier.lenses[i])) continue;
        Pinhole& pinhole = bundle.lenses[i].pinhole;
        pinhole.fx = pinhole.fy =
            known ? earlier.lenses[i].pinhole.fx : std::hypot(pinhole.width, pinhole.height) / radians_across;
        bundle.lenses[i].fisheye = true;
    }
    return bundle;
}

}  // namespace

Bundle place_frames(const Footage& footage, const fs::path& scratch, const Progress& progress) {
    const bool is_video = footage.frame(0).clip >= 0;  // photos come first
    const Effort& quick = is_video ? for_video : footage.size() < 40 ? for_few_photos : for_photos;
    const Bundle imported = as_imported(footage);
    Evidence evidence = gather_evidence(footage, quick, progress.part(0, 0.55));
    Attempt best = attempt(footage, imported, evidence, quick, false, scratch, progress.part(0.55, 0.8));
    const auto try_again = [&](const Bundle& start, const Effort& effort, bool plain_lens, double from) {
        return attempt(footage, start, evidence, effort, plain_lens, scratch, progress.part(from, from + 0.02));
    };
    const auto keep_if_no_worse = [&](Attempt result) {
        if (result.worth() >= best.worth()) best = std::move(result);
    };
    if (std::ranges::any_of(best.bundle.lenses, is_barrelled)) {
        Attempt fisheye = try_again(as_fisheyes(footage, best.bundle), quick, false, 0.8);
        if (fisheye.worth() > best.worth() || fisheye.explained > best.explained) keep_if_no_worse(std::move(fisheye));
    }
    if (!best.is_final()) {
        evidence = gather_evidence(footage, thorough, progress.part(0.82, 0.89));
        keep_if_no_worse(try_again(imported, thorough, true, 0.89));
    }
    if (!best.is_final()) keep_if_no_worse(try_again(imported, thorough, false, 0.91));
    if (!best.is_final()) {
        Attempt fisheye = try_again(as_fisheyes(footage, imported), thorough, false, 0.93);
        if (fisheye.worth() > best.worth()) best = std::move(fisheye);
    }
    if (!best.diagnosis.fault.empty()) throw Error("{}", best.diagnosis.fault);
    return is_video ? fit_shutter(best.bundle, scratch, progress.part(0.95, 1)) : best.bundle;
}

Bundle use_given_cameras(const Footage& footage, const Progress& progress) {
    const Evidence evidence = gather_evidence(footage, for_tie_points, progress);
    Bundle given = as_imported(footage);
    Bundle turned = given;
    for (Shot& shot : turned.shots) shot.camera_from_world = opencv_from_opengl * *shot.camera_from_world;
    for (Bundle* bundle : {&given, &turned}) bundle->triangulate(evidence.tracks, 2 * evidence.unit);
    const bool is_turned = turned.points.size() > 2 * given.points.size() + 20;
    const Bundle& bundle = is_turned ? turned : given;
    if (evidence.tracks.size() > 200 && bundle.points.size() < evidence.tracks.size() / 10) {
        throw Error(
            "The given cameras do not fit the photos: only {} of {} matched features agree with them. Check the poses' "
            "convention, or give the photos alone.",
            bundle.points.size(), evidence.tracks.size());
    }
    if (is_turned)
        progress.note(
            "The given cameras face away from the subject, as when OpenCV's and OpenGL's axes are mixed up, so they "
            "were turned round.");
    return bundle;
}

}  // namespace gradina

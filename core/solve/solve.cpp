#include "core/solve/solve.h"

#include <atomic>
#include <opencv2/core/utility.hpp>

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/thread_pool.h"
#include "core/io/draft_folder.h"
#include "core/io/pixels.h"
#include "core/solve/placement.h"
#include "core/solve/region.h"
#include "core/solve/sketch.h"
#include "core/solve/undistort.h"
#include "core/solve/verdict.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;

constexpr double most_pixels = 250e6;  // 1 GB in memory

Footage choose_footage(const Capture& capture, const SolveOptions& options, std::vector<LeftOut>& left_out) {
    Footage footage{capture};
    for (int i = 0; i < std::ssize(capture.frames); ++i) {
        const Frame& frame = capture.frames[i];
        if (std::ranges::count(options.switched_off, frame.name) > 0) {
            left_out.push_back({frame.name, "it is switched off"});
        } else if (frame.blurred && std::ranges::count(options.switched_on, frame.name) == 0) {
            left_out.push_back({frame.name, "it is blurred"});
        } else {
            footage.chosen.push_back(i);
        }
    }
    if (footage.size() >= least_views) return footage;
    if (capture.frames[0].clip >= 0 && left_out.empty()) {
        throw Error(
            "The video shows no movement, or no texture to follow: walk round a well-lit subject while you film.");
    }
    throw Error("There {} only {} to use, and depth needs at least {}: take 30 or more photos all round the subject.",
                footage.size() == 1 ? "is" : "are",
                footage.size() == 1 ? "1 view" : formatted("{} views", footage.size()), least_views);
}

double view_scale(const Bundle& bundle) {
    double pixels = 0;
    for (const Shot& shot : bundle.shots) {
        if (shot.camera_from_world)
            pixels += bundle.lenses[shot.lens].pinhole.width * bundle.lenses[shot.lens].pinhole.height;
    }
    return std::min(1.0, std::sqrt(most_pixels / pixels));
}

void write_views(const Footage& footage, const Bundle& bundle, const fs::path& folder, Solution& solution,
                 const Progress& progress) {
    const double scale = view_scale(bundle);
    std::vector<int> placed;
    std::vector<int> users(bundle.lenses.size());
    for (int i = 0; i < footage.size(); ++i) {
        const auto& [lens, pose] = bundle.shots[i];
        if (pose) {
            placed.push_back(i);
            ++users[lens];
            solution.scene.views.push_back({footage.frame(i).name, {view_pinhole(bundle.lenses[lens], scale), *pose}});
        } else {
            solution.left_out.push_back({footage.frame(i).name, "it shares too little with the other views"});
        }
    }
    std::vector<std::optional<Undistorter>> shared(bundle.lenses.size());  // each is twice the size of a view
    for (std::size_t lens = 0; lens < shared.size(); ++lens) {
        if (users[lens] >= 10) shared[lens].emplace(bundle.lenses[lens], scale);
    }
    std::atomic<int> done = 0;
    parallel_for(static_cast<int>(placed.size()), [&](int view) {
        const int lens = bundle.shots[placed[view]].lens;
        const Undistorter undistort = shared[lens] ? *shared[lens] : Undistorter(bundle.lenses[lens], scale);
        const cv::Mat colour = footage.colour(placed[view]);
        const ViewPixels pixels = undistort(colour, footage.levels(placed[view], colour));
        write_pixels(view_path(folder, view), pixels.colour);
        write_pixels(view_mask_path(folder, view), pixels.alpha);
        progress.advance(++done / static_cast<double>(placed.size()), "Correcting the lens");
    });
}

void fit_region_and_save(const fs::path& folder, Solution& solution, std::optional<SceneKind> kind,
                         const Progress& progress) {
    Scene& scene = solution.scene;
    const std::vector<Vec3d> surface = sketch_surface(folder, scene, progress);
    scene.kind = kind ? *kind : detect_kind(scene, surface);
    scene.region = find_region(scene, surface);
    sum_up(solution);
    save_solution(folder, solution);
}

}  // namespace

Solution solve_capture(const Capture& capture, const fs::path& folder, const SolveOptions& options,
                       const Progress& progress) {
    cv::setNumThreads(1);  // the loops here are over whole pictures
    Solution solution;
    Footage footage = choose_footage(capture, options, solution.left_out);
    DraftFolder draft(folder);
    draft.require_space(footage.size() * bytes_per_frame);
    std::optional<SceneKind> kind = options.kind;
    progress.advance(0, "Looking at the frames");
    if ((!kind || kind == SceneKind::turntable) && footage.find_backdrops(kind.has_value()))
        kind = SceneKind::turntable;

    const Progress placing = progress.part(0, 0.85);
    const Bundle bundle =
        capture.posed() ? use_given_cameras(footage, placing) : place_frames(footage, draft.path() / "colmap", placing);
    solution.total_views = footage.size();
    solution.reprojection_error = mean_error(bundle);
    for (const Track& point : bundle.points) solution.scene.points.push_back({point.position, point.colour});
    write_views(footage, bundle, draft.path(), solution, progress.part(0.85, 0.95));
    fit_region_and_save(draft.path(), solution, kind, progress.part(0.95, 1));
    draft.commit();
    progress.note(solution.verdict);
    return solution;
}

}  // namespace gradina

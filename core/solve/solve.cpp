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
#include "core/solve/shutter.h"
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
        if (std::ranges::contains(options.switched_off, frame.name)) {
            left_out.push_back({frame.name, "it is switched off"});
        } else if (frame.blurred && !std::ranges::contains(options.switched_on, frame.name)) {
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

// Returns the frame of each view.
std::vector<int> list_views(const Footage& footage, const Bundle& bundle, Solution& solution) {
    const double scale = view_scale(bundle);
    std::vector<int> placed;
    for (int i = 0; i < footage.size(); ++i) {
        const Shot& shot = bundle.shots[i];
        if (shot.camera_from_world) {
            placed.push_back(i);
            solution.scene.views.push_back(
                {footage.frame(i).name, {view_pinhole(bundle.lenses[shot.lens], scale), *shot.camera_from_world}});
        } else {
            solution.left_out.push_back({footage.frame(i).name, "it shares too little with the other views"});
        }
    }
    return placed;
}

void write_views(const Footage& footage, const Bundle& bundle, const std::vector<int>& placed, const fs::path& folder,
                 const Progress& progress) {
    const double scale = view_scale(bundle);
    std::vector<std::optional<Undistorter>> shared(bundle.lenses.size());  // each is twice the size of a view
    for (int lens = 0; lens < std::ssize(shared); ++lens) {
        if (std::ranges::count(bundle.shots, lens, &Shot::lens) >= 10) shared[lens].emplace(bundle.lenses[lens], scale);
    }
    std::atomic<int> done = 0;
    parallel_for(static_cast<int>(placed.size()), [&](int view) {
        const Shot& shot = bundle.shots[placed[view]];
        const Lens& lens = bundle.lenses[shot.lens];
        const Undistorter undistort = shared[shot.lens] ? *shared[shot.lens] : Undistorter(lens, scale);
        const cv::Mat colour = footage.colour(placed[view]);
        const cv::Mat shifts = shot.spin == Vec3d{} ? cv::Mat() : shutter_shifts(shot.spin, view_pinhole(lens, scale));
        const ViewPixels pixels = undistort(colour, footage.levels(placed[view], colour), shifts);
        write_pixels(view_path(folder, view), pixels.colour);
        write_pixels(view_mask_path(folder, view), pixels.alpha);
        progress.advance(++done / static_cast<double>(placed.size()), "Correcting the lens");
    });
}

}  // namespace

Solution solve_capture(const Capture& capture, const fs::path& folder, const SolveOptions& options,
                       const Progress& progress, std::optional<int> gpu) {
    cv::setNumThreads(1);  // the loops here are over whole pictures
    Solution solution;
    Footage footage = choose_footage(capture, options, solution.left_out);
    if (gpu) footage.find = std::bind_front(find_nearest_on, formatted("cuda:{}", *gpu));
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
    Scene& scene = solution.scene;
    for (const Track& point : bundle.points) scene.points.push_back({point.position, point.colour});
    write_views(footage, bundle, list_views(footage, bundle, solution), draft.path(), progress.part(0.85, 0.93));
    const std::vector<Vec3d> surface = sketch_surface(draft.path(), scene, progress.part(0.93, 1));
    scene.kind = kind ? *kind : detect_kind(scene, surface);
    scene.region = find_region(scene, surface);
    sum_up(solution);
    save_solution(draft.path(), solution);
    draft.commit();
    progress.note(solution.verdict);
    return solution;
}

}  // namespace gradina

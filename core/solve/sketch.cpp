#include "core/solve/sketch.h"

#include <atomic>
#include <opencv2/core.hpp>

#include "core/base/error.h"
#include "core/base/thread_pool.h"
#include "core/io/pixels.h"
#include "core/math/statistics.h"
#include "core/solve/focus.h"
#include "core/solve/geometry.h"
#include "core/solve/pair_stereo.h"
#include "core/solve/solution.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;

constexpr int least_maps = 32;
constexpr int most_maps = 128;  // each is checked against all the others

SmallView read_small(const fs::path& folder, const Scene& scene, int view) {
    constexpr int side = 320;
    constexpr int black = 8;
    cv::Mat grey = shrunk(read_grey(view_path(folder, view)), side);
    grey.setTo(0, (grey < black) | (shrunk(read_grey(view_mask_path(folder, view)), side) < 192));
    const Camera& camera = scene.views[view].camera;
    return {{camera.lens.resized(grey.cols, grey.rows), camera.camera_from_world}, grey};
}

// The view beside this one whose baseline is nearest to a good angle at `depth`, or -1.
int partner_of(const Scene& scene, const Camera& camera, double depth) {
    constexpr double good_angle = 8;
    const Vec3d target = camera.centre() + camera.forward() * depth;
    int best = -1;
    double least_cost = HUGE_VAL;
    for (int i = 0; i < std::ssize(scene.views); ++i) {
        const Camera& other = scene.views[i].camera;
        const double angle = degrees_between(camera.centre() - target, other.centre() - target);
        const double lean =
            std::abs(90 - degrees_between(other.centre() - camera.centre(), camera.forward() + other.forward()));
        if (angle < 1 || angle > 45 || lean > 35 || !other.lens.frames(other.project(target))) continue;
        const double cost =
            std::abs(std::log(angle / good_angle)) + (lean + degrees_between(camera.forward(), other.forward())) / 40;
        if (cost < least_cost) std::tie(least_cost, best) = std::pair(cost, i);
    }
    return best;
}

DepthMap depth_of(const fs::path& folder, const Scene& scene, int view, const Vec3d& focus) {
    const Camera& camera = scene.views[view].camera;
    std::vector<double> depths;
    for (const TiePoint& point : scene.points) {
        if (const Vec3d pixel = camera.project(point.position); camera.lens.frames(pixel)) depths.push_back(pixel.z);
    }
    if (depths.size() < 20) depths = {camera.project(focus).z};
    const double usual = quantile(depths, 0.3);
    const int partner = usual > 0 ? partner_of(scene, camera, usual) : -1;
    if (partner < 0) return {};
    return match_stereo(read_small(folder, scene, view), read_small(folder, scene, partner),
                        0.6 * quantile(depths, 0.05), 2 * quantile(depths, 0.9));
}

// Whether other maps find surface at the point more often than they see through it.
bool is_confirmed(const std::vector<DepthMap>& maps, const Vec3d& point, int least) {
    constexpr double tolerance = 0.012;
    int agree = -1;  // not counting its own map
    int deny = 0;
    for (const DepthMap& map : maps) {
        const Vec3d pixel = map.camera.project(point);
        if (!map.camera.lens.frames(pixel)) continue;
        const double beyond = map.depth(static_cast<int>(pixel.y), static_cast<int>(pixel.x)) / pixel.z - 1;
        agree += std::abs(beyond) < tolerance ? 1 : 0;
        deny += beyond > 4 * tolerance ? 1 : 0;
    }
    return agree >= least && deny <= agree;
}

std::vector<Vec3d> confirmed_points(const std::vector<DepthMap>& maps, const DepthMap& map) {
    constexpr int stride = 3;
    const Rigid world_from_camera = inverse(map.camera.camera_from_world);
    std::vector<Vec3d> points;
    for (int y = 0; y < map.depth.rows; y += stride) {
        for (int x = 0; x < map.depth.cols; x += stride) {
            if (map.depth(y, x) == 0) continue;
            const Vec3d point = world_from_camera * (map.camera.lens.ray(x + 0.5, y + 0.5) * map.depth(y, x));
            if (is_confirmed(maps, point, maps.size() < 20 ? 1 : 2)) points.push_back(point);
        }
    }
    return points;
}

}  // namespace

std::vector<Vec3d> sketch_surface(const fs::path& folder, const Scene& scene, const Progress& progress) {
    const auto views = static_cast<int>(scene.views.size());
    const int count = std::min(views, std::clamp(views / 4, least_maps, most_maps));
    std::vector<Vec3d> surface = measured(scene.points, &TiePoint::position);
    const Vec3d focus = find_focus(scene, surface).point;
    std::vector<DepthMap> maps(count);
    std::atomic<int> done = 0;
    parallel_for(count, [&](int i) {
        maps[i] = depth_of(folder, scene, i * views / count, focus);
        progress.advance(static_cast<double>(++done) / count, "Finding the subject");
    });
    std::vector<std::vector<Vec3d>> found(count);
    parallel_for(count, [&](int i) { found[i] = confirmed_points(maps, maps[i]); });

    // Where stereo has too few pairs, as on a walk straight ahead, the tie points must do unconfirmed.
    std::vector<Vec3d> dense;
    for (const std::vector<Vec3d>& points : found) dense.insert(dense.end(), points.begin(), points.end());
    if (dense.size() > surface.size())
        std::erase_if(surface, [&](const Vec3d& point) { return !is_confirmed(maps, point, 0); });
    surface.insert(surface.end(), dense.begin(), dense.end());
    if (surface.size() < 50)
        throw Error("The views show no surface in common: check that the cameras belong to these photos.");
    return surface;
}

}  // namespace gradina

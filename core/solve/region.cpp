#include "core/solve/region.h"

#include <numbers>

#include "core/math/frame_about.h"
#include "core/math/statistics.h"
#include "core/solve/focus.h"
#include "core/solve/geometry.h"
#include "core/solve/subject.h"
#include "core/solve/support.h"

namespace gradina {
namespace {

constexpr double stereo_noise = 0.008;  // of the distance from the cameras

struct Box {
    Rigid box_from_world;
    Vec3d low{};
    Vec3d high{};

    [[nodiscard]] Vec3d size() const { return high - low; }
    [[nodiscard]] double longest() const { return std::max({size().x, size().y, size().z}); }
};

// On each side, a share `outside` of the points is left out.
Box box_round(const std::vector<Vec3d>& points, const Rigid& box_from_world, double outside) {
    Box box{box_from_world};
    for (int axis = 0; axis < 3; ++axis) {
        const std::vector<double> along =
            measured(points, [&](const Vec3d& point) { return (box_from_world * point)[axis]; });
        box.low[axis] = quantile(along, outside);
        box.high[axis] = quantile(along, 1 - outside);
    }
    return box;
}

// Of the upright boxes, the one with the least floor. Its frame has its origin at `origin`.
Box tightest_box(const std::vector<Vec3d>& points, const Vec3d& origin, const Vec3d& up, double outside) {
    std::vector<Vec3d> sample;
    for (std::size_t i = 0; i < points.size(); i += 1 + points.size() / 5000) sample.push_back(points[i]);
    std::vector<Box> boxes;
    for (int degrees = 0; degrees < 90; ++degrees) {
        const Mat3d rotation = rotation_about({0, 0, degrees * std::numbers::pi / 180}) * frame_about(up);
        boxes.push_back(box_round(sample, {rotation, -(rotation * origin)}, outside));
    }
    return box_round(
        points, std::ranges::min(boxes, {}, [](const Box& box) { return box.size().x * box.size().y; }).box_from_world,
        outside);
}

// If `grounded`, the box's origin lies on the ground.
Region with_margin(Box box, double margin, bool grounded) {
    box.low -= Vec3d{margin, margin, margin};
    box.high += Vec3d{margin, margin, margin};
    if (grounded) box.low.z = -margin / 3;
    const Vec3d centre = (box.low + box.high) / 2.0;
    return {Rigid{.translation = -centre} * box.box_from_world, box.size() / 2.0,
            grounded ? std::optional(-centre.z) : std::nullopt};
}

std::vector<Vec3d> within(std::vector<Vec3d> points, const Vec3d& centre, double radius) {
    std::erase_if(points, [&](const Vec3d& point) { return !(length(point - centre) < radius); });
    return points;
}

Region whole_region(const Scene& scene, const std::vector<Vec3d>& surface) {
    const std::vector<Vec3d> eyes = measured(scene.views, [](const View& view) { return view.camera.centre(); });
    const auto range = [&](const Vec3d& point) {
        return std::ranges::min(measured(eyes, [&](const Vec3d& eye) { return length(point - eye); }));
    };
    const double usual = median(measured(surface, range));
    std::vector<Vec3d> points = surface;
    std::erase_if(points, [&](const Vec3d& point) { return range(point) > 4 * usual; });

    const Vec3d up = up_of_cameras(scene).direction;
    const std::optional<Plane> floor = find_support(scene, points, stereo_noise * usual, [&](const Plane& plane) {
        return degrees_between(plane.normal, up) < 15;
    });
    const bool indoor = scene.kind == SceneKind::indoor;
    const Box box =
        tightest_box(points, floor ? floor->point : points[0], floor ? floor->normal : up, indoor ? 0.001 : 0.01);
    return with_margin(box, 0.04 * box.longest(), floor && box.low.z > -0.02 * box.longest());
}

Region subject_region(const Scene& scene, const std::vector<Vec3d>& surface) {
    const Focus focus = find_focus(scene, surface);
    const double noise = stereo_noise * focus.distance;
    const std::vector<Vec3d> near = within(surface, focus.point, 0.8 * focus.distance);
    const std::optional<Plane> support = find_support(
        scene, near, noise, [&](const Plane& plane) { return plane.height(focus.point) > -0.3 * focus.distance; });
    std::vector<Vec3d> clear = near;
    if (support) std::erase_if(clear, [&](const Vec3d& point) { return support->height(point) < 3 * noise; });
    std::vector<Vec3d> subject = pick_subject(scene, clear, focus);
    if (subject.size() < near.size() / 200)
        subject = pick_subject(scene, near, focus);  // a flat subject, such as a relief
    if (subject.empty()) return whole_region(scene, surface);

    const Upward up = up_of_cameras(scene);
    const bool on_wall = support && up.agreed && degrees_between(support->normal, up.direction) > 72;
    const bool grounded = support && !on_wall;
    if (support) {
        for (const Vec3d& point : std::vector(subject))
            subject.push_back(point - support->normal * support->height(point));
    }
    const Box box =
        tightest_box(subject, grounded ? support->point : focus.point, grounded ? support->normal : up.direction, 0);
    return with_margin(box, 0.06 * box.longest() + noise, grounded);
}

}  // namespace

SceneKind detect_kind(const Scene& scene, const std::vector<Vec3d>& surface) {
    // Cameras in a room may also face one spot, but then they look through it.
    const Focus focus = find_focus(scene, surface);
    const bool is_solid = within(surface, focus.point, 0.35 * focus.distance).size() > surface.size() / 30;
    if (is_solid && framed_share(scene, focus.point) > 0.6) return SceneKind::object;

    // In a room the views face all ways, and what they see stands round them and reaches as high as they do.
    const Vec3d up = up_of_cameras(scene).direction;
    const Vec3d eye = mean(measured(scene.views, [](const View& view) { return view.camera.centre(); }));
    const Vec3d facing = mean(measured(scene.views, [](const View& view) { return view.camera.forward(); }));
    const std::vector<double> heights = measured(surface, [&](const Vec3d& point) { return dot(point - eye, up); });
    const std::vector<double> ranges = measured(surface, [&](const Vec3d& point) { return length(point - eye); });
    const bool enclosed = length(facing) < 0.8 && quantile(heights, 0.95) > 0.3 * quantile(heights, 0.05) &&
                          quantile(ranges, 0.98) < 3 * median(ranges);
    return enclosed ? SceneKind::indoor : SceneKind::outdoor;
}

Region find_region(const Scene& scene, const std::vector<Vec3d>& surface) {
    const bool has_subject = !is_a_place(scene.kind);
    return has_subject ? subject_region(scene, surface) : whole_region(scene, surface);
}

}  // namespace gradina

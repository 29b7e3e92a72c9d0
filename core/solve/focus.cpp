#include "core/solve/focus.h"

#include "core/math/frame_about.h"
#include "core/math/statistics.h"
#include "core/solve/geometry.h"

namespace gradina {
namespace {

// The nearer of the surfaces in the middle of the picture.
std::optional<Vec3d> aimed_at(const Camera& camera, const std::vector<Vec3d>& surface) {
    std::vector<double> depths;
    for (std::size_t i = 0; i < surface.size(); i += 1 + surface.size() / 5000) {
        const Vec3d pixel = camera.project(surface[i]);
        const double off_centre =
            std::max(std::abs(pixel.x / camera.lens.width - 0.5), std::abs(pixel.y / camera.lens.height - 0.5));
        if (pixel.z > 0 && off_centre < 0.2) depths.push_back(pixel.z);
    }
    if (depths.empty()) return std::nullopt;
    return camera.centre() + camera.forward() * quantile(depths, 0.3);
}

double reach_along(const std::vector<Vec3d>& vectors, const Vec3d& axis) {
    double sum = 0;
    for (const Vec3d& v : vectors) sum += dot(v, axis) * dot(v, axis);
    return sum / static_cast<double>(vectors.size());
}

}  // namespace

Focus find_focus(const Scene& scene, const std::vector<Vec3d>& surface) {
    std::vector<Line> lines;
    for (const View& view : scene.views) {
        lines.push_back({view.camera.centre(), view.camera.forward()});
        const std::optional<Vec3d> target = aimed_at(view.camera, surface);
        lines.push_back({.origin = target.value_or(view.camera.centre()), .weight = target ? 0.02 : 1e-9});
    }
    const Vec3d point = nearest_point(lines);
    return {point,
            median(measured(scene.views, [&](const View& view) { return length(view.camera.centre() - point); }))};
}

double framed_share(const Scene& scene, const Vec3d& point) {
    const auto frames = [&](const View& view) { return view.camera.lens.frames(view.camera.project(point)); };
    return static_cast<double>(std::ranges::count_if(scene.views, frames)) / static_cast<double>(scene.views.size());
}

Upward up_of_cameras(const Scene& scene) {
    const auto axis = [&](int row, double sign) {
        return measured(scene.views,
                        [&](const View& view) { return view.camera.camera_from_world.rotation[row] * sign; });
    };
    const std::vector<Vec3d> rights = axis(0, 1);
    const std::vector<Vec3d> tops = axis(1, -1);
    const Vec3d top = mean(tops);
    const Vec3d side = principal_axes(rights).x;
    const bool sideways = length(top) < 0.6 && reach_along(rights, side) > 0.6;
    Vec3d up = sideways ? side : normalized(top + tops[0] * 1e-6);
    if (sideways && dot(up, mean(axis(2, -1))) < 0) up = -up;  // cameras mostly look down

    // Where the level axes do not turn, they leave the tilt open, and the first guess holds it.
    std::vector<Vec3d> level;
    for (std::size_t i = 0; i < tops.size(); ++i) {
        const bool is_on_side =
            std::abs(dot(rights[i], up)) > 0.5 && std::abs(dot(rights[i], up)) > std::abs(dot(tops[i], up));
        level.insert(level.end(),
                     {is_on_side ? tops[i] : rights[i], frame_about(up).x * 0.05, frame_about(up).y * 0.05});
    }
    const Vec3d refined = principal_axes(level).z;
    return {dot(refined, up) < 0 ? -refined : refined, length(top) > 0.8};
}

}  // namespace gradina

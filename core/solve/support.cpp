#include "core/solve/support.h"

#include <random>

#include "core/math/statistics.h"
#include "core/solve/geometry.h"

namespace gradina {
namespace {

std::vector<Vec3d> lying_on(const Plane& plane, std::vector<Vec3d> points, double tolerance) {
    std::erase_if(points, [&](const Vec3d& point) { return std::abs(plane.height(point)) > tolerance; });
    return points;
}

// Least squares on the points that lie on it; unchanged if they are few.
Plane refitted(const Plane& plane, const std::vector<Vec3d>& points, double tolerance) {
    std::vector<Vec3d> on = lying_on(plane, points, tolerance);
    if (on.size() < 100) return plane;
    const Vec3d centre = mean(on);
    for (Vec3d& point : on) point -= centre;
    const Vec3d normal = principal_axes(on).z;
    return {centre, dot(normal, plane.normal) < 0 ? -normal : normal};
}

// The share of the points on the plane, less a penalty for those behind it.
double score(const Plane& plane, const std::vector<Vec3d>& points, double tolerance) {
    double sum = 0;
    for (const Vec3d& point : points) {
        const double height = plane.height(point) / tolerance;
        sum += std::abs(height) < 1 ? 1 - height * height / 2 : height < -3 ? -1 : 0;
    }
    return sum / static_cast<double>(points.size());
}

}  // namespace

std::optional<Plane> find_support(const Scene& scene, const std::vector<Vec3d>& points, double tolerance,
                                  const std::function<bool(const Plane&)>& allowed) {
    if (points.size() < 50) return std::nullopt;
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): repeatable
    std::vector<Vec3d> sample;
    std::ranges::sample(points, std::back_inserter(sample), 3000, random);
    const std::vector<Vec3d> eyes = measured(scene.views, [](const View& view) { return view.camera.centre(); });
    const Vec3d middle_eye = mean(eyes);

    std::optional<Plane> best;
    double best_score = 0.03;
    const auto pick = [&] { return sample[random() % sample.size()]; };
    for (int trial = 0; trial < 8000; ++trial) {
        const Vec3d a = pick();
        const Vec3d b = pick();
        Plane plane{a, normalized(cross(b - a, pick() - a))};
        if (plane.height(middle_eye) < 0) plane.normal = -plane.normal;
        const auto before = std::ranges::count_if(eyes, [&](const Vec3d& eye) { return plane.height(eye) > 0; });
        if (10 * before < 9 * std::ssize(eyes) || !allowed(plane)) continue;
        if (const double value = score(plane, sample, tolerance); value > best_score)
            std::tie(best, best_score) = std::pair(plane, value);
    }
    if (!best) return best;

    for (int round = 0; round < 2; ++round) best = refitted(*best, sample, tolerance);
    const double reach = quantile(
        measured(lying_on(*best, sample, tolerance), [&](const Vec3d& point) { return length(point - best->point); }),
        0.9);
    std::vector<Vec3d> ties = measured(scene.points, &TiePoint::position);
    std::erase_if(ties, [&](const Vec3d& point) { return length(point - best->point) > reach; });
    for (const double share : {1.0, 0.5, 0.25}) best = refitted(*best, ties, share * tolerance);
    return best;
}

}  // namespace gradina

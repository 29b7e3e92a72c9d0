#include "core/train/walls.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>

#include <algorithm>

#include "core/math/frame_about.h"

namespace gradina {
namespace {

constexpr int most_planes = 24;
constexpr int seeds_per_plane = 48;
constexpr int most_facets = 30'000;
constexpr double least_wall_share = 0.002;  // of the facets
constexpr float least_evidence = 0.7F;      // of a facet: about two good votes
constexpr float wall_tolerance = 0.6F;      // in voxels

// A point of well-matched surface, or a plane through it.
struct Facet {
    Vec3f point;
    Vec3f normal;

    [[nodiscard]] float distance(const Vec3f& to) const { return dot(normal, to - point); }
    [[nodiscard]] bool holds(const Facet& other) const {
        return std::abs(distance(other.point)) < wall_tolerance && dot(normal, other.normal) > 0.9F;
    }
};

std::vector<Facet> facets_of(const at::Tensor& distances, const at::Tensor& evidence) {
    const at::Tensor chosen = (distances > 0) & (distances < 1) & (evidence > least_evidence);
    at::Tensor points = chosen.slice(0, 1, -1).slice(1, 1, -1).slice(2, 1, -1).nonzero() + 1;
    points = points.slice(0, 0, {}, points.size(0) / most_facets + 1);
    const at::Tensor index =
        (points.select(1, 0) * distances.size(1) + points.select(1, 1)) * distances.size(2) + points.select(1, 2);
    const at::Tensor steps =
        upload(std::vector<int>(distances.strides().begin(), distances.strides().end()), index.device(), at::kInt)
            .flatten();
    const at::Tensor slopes =
        (distances.take(index.unsqueeze(1) + steps) - distances.take(index.unsqueeze(1) - steps)).flip(1);
    const at::Tensor normals = slopes * slopes.square().sum(1, true).add_(1e-6).rsqrt_();
    return download<Facet>(at::cat({points.flip(1) - normals * distances.take(index).unsqueeze(1), normals}, 1));
}

// By least squares, over the facets that it holds. It turns little across a narrow strip of them.
Facet refitted(const Facet& plane, std::span<const Facet> facets) {
    constexpr double stiffness = 25;  // in square voxels
    const Mat3f frame = frame_about(plane.normal.as<double>()).as<float>();
    double count = 0;
    Vec3d mean{}, by_u{}, by_v{};
    for (const Facet& facet : facets) {
        if (!plane.holds(facet)) continue;
        const Vec3d local = (frame * (facet.point - plane.point)).as<double>();
        ++count;
        mean += local;
        by_u += local * local.x;
        by_v += local * local.y;
    }
    if (count == 0) return plane;
    mean = mean / count;
    by_u = by_u / count - mean * mean.x + Vec3d{stiffness, 0, 0};
    by_v = by_v / count - mean * mean.y + Vec3d{0, stiffness, 0};
    return {plane.point + mean.as<float>() * frame, normalized(cross(by_u, by_v)).as<float>() * frame};
}

// The plane that holds the most facets, of those grown from a few of them.
std::pair<Facet, double> largest_plane(std::span<const Facet> facets) {
    std::pair<Facet, double> best{};
    for (int seed = 0; seed < seeds_per_plane; ++seed) {
        Facet plane = facets[facets.size() * seed / seeds_per_plane];
        if (std::abs(plane.normal.z) > 0.9F) plane.normal = {0, 0, std::round(plane.normal.z)};
        for (int round = 0; round < 5; ++round) plane = refitted(plane, facets);
        const auto held = std::ranges::count_if(facets, [&](const Facet& facet) { return plane.holds(facet); });
        if (held > best.second) best = {plane, held};
    }
    return best;
}

// A wall has the cameras before it, and hardly any surface behind.
std::vector<Facet> walls_among(const std::vector<Facet>& facets, std::span<const kernels::ViewGeometry> views) {
    const double least = std::max(least_wall_share * facets.size(), 30.0);
    std::vector<Facet> walls;
    std::vector<Facet> rest = facets;
    for (int k = 0; k < most_planes && rest.size() >= least; ++k) {
        const auto [plane, held] = largest_plane(rest);
        if (held < least) break;
        std::erase_if(rest, [&](const Facet& facet) {
            return std::abs(plane.distance(facet.point)) < 3 * wall_tolerance && dot(plane.normal, facet.normal) > 0.5F;
        });
        const auto behind =
            std::ranges::count_if(facets, [&](const Facet& facet) { return plane.distance(facet.point) < -3; });
        const bool faces_cameras = std::ranges::all_of(
            views, [&](const auto& view) { return plane.distance(view.centre) > kernels::distance_limit; });
        if (faces_cameras && behind < std::min(0.5 * held, 0.02 * facets.size())) walls.push_back(plane);
    }
    return walls;
}

}  // namespace

at::Tensor with_walls_continued(const at::Tensor& distances, const at::Tensor& evidence,
                                std::span<const kernels::ViewGeometry> views) {
    at::Tensor walled = distances.clone();
    for (const Facet& wall : walls_among(facets_of(distances, evidence), views)) {
        const auto along = [&](int axis) {
            return (at::arange(distances.size(2 - axis), distances.options()) - wall.point[axis]) * wall.normal[axis];
        };
        walled.clamp_max_(along(0) + (along(1).view({-1, 1}) + along(2).view({-1, 1, 1})));
    }
    return distances.lerp(walled.clamp_min_(-kernels::distance_limit), evidence.square().add_(1).reciprocal_());
}

}  // namespace gradina

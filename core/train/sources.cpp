#include "core/train/sources.h"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "core/math/spread.h"
#include "core/math/statistics.h"

namespace gradina {
namespace {

using namespace kernels;

constexpr int most_candidates = 128;

// Points in the lattice at about the distance of the view's subject.
std::vector<Vec3f> likely_points(const ViewGeometry& view, const Vec3f& extent) {
    std::vector<Vec3f> points;
    const Blocks blocks(view, std::max(view.width, view.height) / 12 + 1);
    for (int block = 0; block < blocks.count(); ++block) {
        const Ray<float> ray = ray_through(view, blocks.centre<float>(block));
        const auto [from, to] = inside_box(ray, extent);
        if (from < to) points.push_back(ray.at(std::clamp(view.reach, from, to)));
    }
    return points;
}

bool has_in_view(const ViewGeometry& view, const Vec3f& point) {
    const Vec3f there = to_camera(view, point);
    return there.z > 0 && frames(view, project(view, there));
}

// The views that may be sources. Of very many, an even spread of those that share some of the points.
std::vector<int> candidates_for(int view, const std::vector<ViewGeometry>& views, const std::vector<int>& left_out,
                                const std::vector<Vec3f>& points) {
    std::vector<int> others;
    for (int other = 0; other < std::ssize(views); ++other) {
        if (other != view && !std::ranges::contains(left_out, other)) others.push_back(other);
    }
    if (std::ssize(others) <= most_candidates) return others;

    std::vector<int> overlapping;
    std::ranges::copy_if(others, std::back_inserter(overlapping), [&](int other) {
        for (std::size_t k = 0; k < points.size(); k += 1 + points.size() / 16) {
            if (has_in_view(views[other], points[k])) return true;
        }
        return false;
    });
    const std::vector<int>& pool = overlapping.empty() ? others : overlapping;
    return measured(even_spread(static_cast<int>(pool.size()), most_candidates),
                    [&](int place) { return pool[(view + place) % pool.size()]; });
}

// A narrow angle tells little of depth; a wide one changes how a patch looks.
float worth_of_angle(float radians, float best_degrees) {
    const float best = best_degrees * std::numbers::pi_v<float> / 180;
    const float ratio = radians / best;
    return ratio < 1 ? ratio * ratio : 1 / (1 + 0.3F * (ratio - 1) * (ratio - 1));
}

// How much `other` tells of the depth of each point.
std::vector<float> worths_as_source(const ViewGeometry& view, const ViewGeometry& other,
                                    const std::vector<Vec3f>& points, float best_degrees) {
    std::vector<float> worths(points.size());
    for (std::size_t k = 0; k < points.size(); ++k) {
        if (!has_in_view(other, points[k])) continue;
        const float cosine = dot(normalized(points[k] - view.centre), normalized(points[k] - other.centre));
        const float scale = other.fx / to_camera(other, points[k]).z * to_camera(view, points[k]).z / view.fx;
        worths[k] = worth_of_angle(std::acos(std::min(cosine, 1.0F)), best_degrees) * std::min(scale, 1 / scale);
    }
    return worths;
}

Source relate(const ViewGeometry& view, const ViewGeometry& other, int other_index) {
    const Mat3f ray_from_pixel{{1 / view.fx, 0, -view.cx / view.fx}, {0, 1 / view.fy, -view.cy / view.fy}, {0, 0, 1}};
    const Mat3f lens{{other.fx, 0, other.cx}, {0, other.fy, other.cy}, {0, 0, 1}};
    const Mat3f pixel_from_lattice = lens * other.camera_from_lattice;
    return {other_index, pixel_from_lattice * transposed(view.camera_from_lattice) * ray_from_pixel,
            pixel_from_lattice * (view.centre - other.centre)};
}

}  // namespace

std::vector<Source> choose_sources(const std::vector<ViewGeometry>& views, const std::vector<int>& left_out,
                                   const Vec3f& extent, float best_degrees, int count) {
    std::vector<Source> sources;
    for (const ViewGeometry& view : views) {
        const std::vector<Vec3f> points = likely_points(view, extent);
        const std::vector<int> others = candidates_for(static_cast<int>(&view - views.data()), views, left_out, points);
        const auto worths =
            measured(others, [&](int other) { return worths_as_source(view, views[other], points, best_degrees); });
        const auto offsets = measured(others, [&](int other) { return views[other].centre - view.centre; });
        std::vector<float> needs(points.size(), 1);  // falls as sources are found for a point
        std::vector<float> favours(others.size(), 1);
        for (int k = 0; k < count; ++k) {
            std::vector<float> uses = favours;
            for (std::size_t other = 0; other < others.size(); ++other)
                uses[other] *= std::transform_reduce(needs.begin(), needs.end(), worths[other].begin(), 1e-6F);
            const auto best = std::ranges::max_element(uses) - uses.begin();
            sources.push_back(relate(view, views[others[best]], others[best]));
            for (std::size_t point = 0; point < needs.size(); ++point) needs[point] *= 1 - 0.7F * worths[best][point];
            // Views on the side already chosen are blocked by the same things, so they lose worth.
            const Vec3f& side = offsets[best];
            for (std::size_t other = 0; other < others.size(); ++other) {
                if (dot(offsets[other], side) > 0.8F * length(offsets[other]) * length(side)) favours[other] *= 0.6F;
            }
            favours[best] *= 1e-3F;
        }
    }
    return sources;
}

}  // namespace gradina

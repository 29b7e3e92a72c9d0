#include "core/solve/alignment.h"

#include <atomic>
#include <opencv2/core.hpp>
#include <optional>

#include "core/base/thread_pool.h"

namespace gradina {
namespace {

constexpr int patch_radius = 6;
constexpr int patch_side = 2 * patch_radius + 1;

using Warp = cv::Matx33f;  // affine, from a patch's own steps to OpenCV's pixel positions
using Samples = cv::Vec<float, patch_side * patch_side>;

// With a mean of 0 and a length of 1, so that exposure does not matter. None if the patch leaves the picture.
std::optional<Samples> sample_patch(const cv::Mat_<uchar>& grey, const Warp& warp) {
    const float reach_x = patch_radius * (std::abs(warp(0, 0)) + std::abs(warp(0, 1)));
    const float reach_y = patch_radius * (std::abs(warp(1, 0)) + std::abs(warp(1, 1)));
    const bool inside = warp(0, 2) > reach_x && warp(1, 2) > reach_y && warp(0, 2) + reach_x < grey.cols - 1.01 &&
                        warp(1, 2) + reach_y < grey.rows - 1.01;
    if (!inside) return std::nullopt;
    Samples samples;
    float sum = 0;
    for (int v = -patch_radius, i = 0; v <= patch_radius; ++v) {
        for (int u = -patch_radius; u <= patch_radius; ++u, ++i) {
            const float x = warp(0, 0) * u + warp(0, 1) * v + warp(0, 2);
            const float y = warp(1, 0) * u + warp(1, 1) * v + warp(1, 2);
            const auto column = static_cast<int>(x);
            const auto row = static_cast<int>(y);
            const uchar* above = grey[row] + column;
            const uchar* below = above + grey.step[0];
            const float top = above[0] + (x - column) * (above[1] - above[0]);
            const float bottom = below[0] + (x - column) * (below[1] - below[0]);
            sum += samples[i] = top + (y - row) * (bottom - top);
        }
    }
    samples -= Samples::all(sum / (patch_side * patch_side));
    return samples / (std::sqrt(samples.dot(samples)) + 1e-6F);
}

// Inverse compositional Gauss-Newton (Baker and Matthews, 2004).
class Template {
public:
    explicit Template(const Samples& samples) : samples_(samples) {
        cv::Matx66f hessian =
            cv::Matx66f::diag({0.02F, 0.02F, 1e-5F, 0.02F, 0.02F, 1e-5F});  // damps what edges leave open
        for_each_slope([&](int, const cv::Vec6f& slope) { hessian += slope * slope.t(); });
        inverse_hessian_ = hessian.inv(cv::DECOMP_CHOLESKY);
    }

    [[nodiscard]] std::optional<Warp> align(const cv::Mat_<uchar>& grey, Warp warp) const {
        for (int iteration = 0; iteration < 10; ++iteration) {
            const std::optional<Samples> seen = sample_patch(grey, warp);
            if (!seen) break;
            cv::Vec6f gradient;
            for_each_slope([&](int i, const cv::Vec6f& slope) { gradient += slope * ((*seen)[i] - samples_[i]); });
            const cv::Vec6f step = inverse_hessian_ * gradient;
            warp = warp * Warp(1 + step[0], step[1], step[2], step[3], 1 + step[4], step[5], 0, 0, 1).inv();
            if (std::hypot(step[2], step[5]) < 0.02F && seen->dot(samples_) > 0.85F) return warp;
        }
        return std::nullopt;
    }

private:
    // How each inner sample changes with the six numbers of a warp.
    template <class Visit>
    void for_each_slope(Visit visit) const {
        for (int v = 1 - patch_radius; v < patch_radius; ++v) {
            for (int u = 1 - patch_radius; u < patch_radius; ++u) {
                const int i = (v + patch_radius) * patch_side + u + patch_radius;
                const float dx = (samples_[i + 1] - samples_[i - 1]) / 2;
                const float dy = (samples_[i + patch_side] - samples_[i - patch_side]) / 2;
                visit(i, {dx * u, dx * v, dx, dy * u, dy * v, dy});
            }
        }
    }

    Samples samples_;
    cv::Matx66f inverse_hessian_;
};

const Sighting& middle_of(const Track& point) { return point.sightings[point.sightings.size() / 2]; }

// The warp for a patch that faces the middle sighting's camera and has `step` pixels between samples there.
Warp first_guess(const Bundle& bundle, const Track& point, const Sighting& sighting, double step) {
    const Shot& middle = bundle.shots[middle_of(point).frame];
    const Shot& shot = bundle.shots[sighting.frame];
    const double stride = step * (*middle.camera_from_world * point.position).z / bundle.lenses[middle.lens].pinhole.fx;
    const auto project = [&](const Vec3d& offset) {
        return bundle.lenses[shot.lens].project(*shot.camera_from_world * (point.position + offset * stride));
    };
    const Pixel centre = project({});
    const Pixel right = project(middle.camera_from_world->rotation.x);
    const Pixel down = project(middle.camera_from_world->rotation.y);
    return cv::Matx33d(right.x - centre.x, down.x - centre.x, sighting.pixel.x - 0.5, right.y - centre.y,
                       down.y - centre.y, sighting.pixel.y - 0.5, 0, 0, 1);
}

}  // namespace

std::vector<Track> align_sightings(const Bundle& bundle, const Footage& footage, double unit,
                                   const Progress& progress) {
    const double step = std::max(1.0, 0.7 * unit);
    std::vector<Track> points = bundle.points;
    std::vector<std::vector<std::pair<std::size_t, Sighting*>>> middles(footage.size()), others(footage.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
        for (Sighting& sighting : points[i].sightings)
            (&sighting == &middle_of(points[i]) ? middles : others)[sighting.frame].emplace_back(i, &sighting);
    }
    std::atomic<int> done = 0;
    const auto visit = [&](const auto& by_frame, const auto& body) {
        parallel_for(footage.size(), [&](int frame) {
            const cv::Mat_<uchar> grey = by_frame[frame].empty() ? cv::Mat() : footage.grey(frame);
            for (const auto& [i, sighting] : by_frame[frame])
                body(grey, i, sighting->pixel, first_guess(bundle, points[i], *sighting, step));
            progress.advance(0.5 * ++done / footage.size(), "Sharpening tie points");
        });
    };
    std::vector<std::optional<Template>> templates(points.size());
    visit(middles, [&](const cv::Mat& grey, std::size_t i, Pixel&, const Warp& warp) {
        if (const std::optional<Samples> samples = sample_patch(grey, warp)) templates[i].emplace(*samples);
    });
    visit(others, [&](const cv::Mat& grey, std::size_t i, Pixel& pixel, const Warp& guess) {
        const std::optional<Warp> warp = templates[i] ? templates[i]->align(grey, guess) : std::nullopt;
        if (!warp) return;
        const Pixel aligned{(*warp)(0, 2) + 0.5, (*warp)(1, 2) + 0.5};
        if (std::hypot(aligned.x - pixel.x, aligned.y - pixel.y) < 2 * unit) pixel = aligned;
    });
    return points;
}

}  // namespace gradina

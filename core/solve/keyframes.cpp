#include "core/solve/keyframes.h"

#include <algorithm>
#include <opencv2/calib3d.hpp>

#include "core/base/thread_pool.h"

namespace gradina {
namespace {

bool shares_most_with(const std::vector<int>& own, const std::vector<int>& other) {
    const auto shared = std::ranges::count_if(own, [&](int k) { return std::ranges::binary_search(other, k); });
    return 2 * shared > std::ssize(own);
}

// The rays are at depth 1, and so is the tolerance.
std::optional<Rigid> camera_that_sees(const std::vector<cv::Point3d>& points, const std::vector<cv::Point2d>& rays,
                                      double tolerance) {
    constexpr std::size_t least_points = 20;
    cv::Vec3d turn, move;
    std::vector<int> agreeing;
    if (points.size() < least_points ||
        !cv::solvePnPRansac(points, rays, cv::Matx33d::eye(), cv::noArray(), turn, move, false, 100,
                            static_cast<float>(tolerance), 0.999, agreeing) ||
        agreeing.size() < std::max(least_points, points.size() / 2))
        return std::nullopt;
    return Rigid{rotation_about({turn[0], turn[1], turn[2]}), {move[0], move[1], move[2]}};
}

}  // namespace

std::vector<Track> in_keyframes(std::vector<Track> tracks, const std::vector<Shot>& shots) {
    constexpr std::size_t least_keyframes = 75;
    const std::vector<std::vector<int>> seen = tracks_by_frame(tracks, shots.size());
    std::vector<bool> skipped(shots.size());
    for (std::size_t key = 0, frame = 1; frame + 1 < shots.size(); ++frame) {
        skipped[frame] = frame - key < shots.size() / least_keyframes && shots[frame].lens == shots[key].lens &&
                         shares_most_with(seen[frame], seen[key]) && shares_most_with(seen[frame + 1], seen[key]);
        if (!skipped[frame]) key = frame;
    }
    for (Track& track : tracks)
        std::erase_if(track.sightings, [&](const Sighting& sighting) { return skipped[sighting.frame]; });
    return tracks;
}

void place_between_keyframes(Bundle& bundle, const std::vector<Track>& tracks, const std::vector<Track>& mapped,
                             double tolerance) {
    const std::vector<std::vector<int>> in_mapped = tracks_by_frame(mapped, bundle.shots.size());
    if (std::ranges::none_of(in_mapped, std::ranges::empty)) return;
    std::vector<std::vector<cv::Point3d>> points(bundle.shots.size());
    std::vector<std::vector<cv::Point2d>> rays(bundle.shots.size());
    for (const Track& track : tracks) {
        const Track point = bundle.triangulated(track, tolerance);
        if (point.sightings.size() < 3) continue;
        for (const auto& [frame, pixel] : track.sightings) {
            if (!in_mapped[frame].empty()) continue;
            const Vec3d ray = bundle.lenses[bundle.shots[frame].lens].ray(pixel);
            points[frame].emplace_back(point.position.x, point.position.y, point.position.z);
            rays[frame].emplace_back(ray.x, ray.y);
        }
    }
    parallel_for(static_cast<int>(bundle.shots.size()), [&](int frame) {
        Shot& shot = bundle.shots[frame];
        if (in_mapped[frame].empty())
            shot.camera_from_world =
                camera_that_sees(points[frame], rays[frame], tolerance / bundle.lenses[shot.lens].pinhole.fx);
    });
}

}  // namespace gradina

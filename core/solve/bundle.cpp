#include "core/solve/bundle.h"

#include <algorithm>

#include "core/base/thread_pool.h"
#include "core/solve/geometry.h"

namespace gradina {
namespace {

constexpr double least_parallax = 1;  // degrees

Line line_of(const Bundle& bundle, const Sighting& sighting) {
    const Shot& shot = bundle.shots[sighting.frame];
    const Rigid world_from_camera = inverse(*shot.camera_from_world);
    return {world_from_camera.translation,
            normalized(world_from_camera.rotation * bundle.lenses[shot.lens].ray(sighting.pixel))};
}

}  // namespace

std::vector<std::vector<int>> tracks_by_frame(const std::vector<Track>& tracks, std::size_t frames) {
    std::vector<std::vector<int>> numbers(frames);
    for (int k = 0; k < std::ssize(tracks); ++k) {
        for (const Sighting& sighting : tracks[k].sightings) numbers[sighting.frame].push_back(k);
    }
    return numbers;
}

Track Bundle::triangulated(Track track, double tolerance) const {
    std::erase_if(track.sightings, [&](const Sighting& sighting) { return !shots[sighting.frame].camera_from_world; });
    std::vector<Line> lines;
    lines.reserve(track.sightings.size());
    for (const Sighting& sighting : track.sightings) lines.push_back(line_of(*this, sighting));
    const auto agreeing = [&](const Vec3d& position) {
        std::vector<Line> result;
        for (std::size_t i = 0; i < lines.size(); ++i) {
            if (error(position, track.sightings[i]) < tolerance) result.push_back(lines[i]);
        }
        return result;
    };
    if (lines.size() < 2) return {};

    // All the rays first. If some disagree, pairs of rays that are half the track apart propose other positions.
    std::vector<Line> best = agreeing(nearest_point(lines));
    for (std::size_t i = 0; i < lines.size() && best.size() + 1 < lines.size(); i += 1 + lines.size() / 6) {
        const std::array pair{lines[i], lines[(i + lines.size() / 2) % lines.size()]};
        if (std::vector<Line> other = agreeing(nearest_point(pair)); other.size() > best.size())
            best = std::move(other);
    }
    if (best.size() < std::min<std::size_t>(lines.size(), 3)) return {};
    track.position = nearest_point(best);
    for (Line& line : best) line.weight = 1 / dot(track.position - line.origin, track.position - line.origin);
    track.position = nearest_point(best);
    std::erase_if(track.sightings,
                  [&](const Sighting& sighting) { return !(error(track.position, sighting) < tolerance); });
    return track.sightings.size() >= 2 ? track : Track{};
}

int Bundle::placed() const {
    return static_cast<int>(
        std::ranges::count_if(shots, [](const Shot& shot) { return shot.camera_from_world.has_value(); }));
}

double Bundle::error(const Vec3d& position, const Sighting& sighting) const {
    const Shot& shot = shots[sighting.frame];
    const Vec3d seen = *shot.camera_from_world * position;
    if (!(seen.z > 0)) return HUGE_VAL;
    const Pixel pixel = lenses[shot.lens].project(seen);
    return length(Vec3d{pixel.x - sighting.pixel.x, pixel.y - sighting.pixel.y, 0});
}

std::vector<double> Bundle::errors() const {
    std::vector<double> result;
    for (const Track& point : points) {
        for (const Sighting& sighting : point.sightings) result.push_back(error(point.position, sighting));
    }
    return result;
}

double Bundle::epipolar_error(const Sighting& a, const Sighting& b) const {
    const Rigid b_from_a = *shots[b.frame].camera_from_world * inverse(*shots[a.frame].camera_from_world);
    const Vec3d line = cross(b_from_a.translation, b_from_a.rotation * lenses[shots[a.frame].lens].ray(a.pixel));
    const Lens& lens = lenses[shots[b.frame].lens];
    return lens.pinhole.fx * std::abs(dot(line, lens.ray(b.pixel))) / (std::hypot(line.x, line.y) + 1e-300);
}

double Bundle::parallax(const Track& point) const {
    const auto towards = [&](const Sighting& sighting) {
        return inverse(*shots[sighting.frame].camera_from_world).translation - point.position;
    };
    double widest = 0;
    for (const Sighting& sighting : point.sightings)
        widest = std::max(widest, degrees_between(towards(point.sightings[0]), towards(sighting)));
    return widest;
}

void Bundle::triangulate(const std::vector<Track>& tracks, double tolerance) {
    points.resize(tracks.size());
    parallel_for(static_cast<int>(tracks.size()), [&](int i) { points[i] = triangulated(tracks[i], tolerance); });
    std::erase_if(points, [&](const Track& point) { return parallax(point) < least_parallax; });
}

}  // namespace gradina

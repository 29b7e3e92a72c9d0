#include "core/solve/shutter.h"

#include <opencv2/core.hpp>

#include "core/solve/colmap.h"

namespace gradina {
namespace {

// When a position is read, from -0.5 to 0.5. A sensor's rows run along the long side of its picture.
double moment_of(const Pinhole& lens, double x, double y) {
    return (lens.width >= lens.height ? y / lens.height : x / lens.width) - 0.5;
}

// One Gauss-Newton step on a frame's turn, move and spin, with the points held.
class ShotStep {
public:
    explicit ShotStep(const Shot& shot) {
        constexpr double stiffness = 0.01;  // keeps a spin that the points leave open near zero
        for (int axis = 0; axis < 3; ++axis) {
            normal_(6 + axis, 6 + axis) = stiffness;
            gradient_[6 + axis] = -stiffness * shot.spin[axis];
        }
    }

    // `seen` is a point in the camera's frame, and `ray` is where it was found, at depth 1.
    void add(const Vec3d& seen, const Vec3d& ray, double moment) {
        for (int axis = 0; axis < 2; ++axis) {
            const Vec3d move = (Mat3d::identity()[axis] - Vec3d{0, 0, seen[axis] / seen.z}) / seen.z;
            const Vec3d turn = cross(seen, move);
            const Nine slope(turn.x, turn.y, turn.z, move.x, move.y, move.z, moment * turn.x, moment * turn.y,
                             moment * turn.z);
            normal_ += slope * slope.t();
            gradient_ += slope * (ray[axis] - seen[axis] / seen.z);
        }
    }

    void apply(Shot& shot) const {
        const Nine step = normal_.solve(gradient_, cv::DECOMP_CHOLESKY);
        shot.camera_from_world =
            Rigid{rotation_about({step[0], step[1], step[2]}), {step[3], step[4], step[5]}} * *shot.camera_from_world;
        shot.spin += {step[6], step[7], step[8]};
    }

private:
    using Nine = cv::Vec<double, 9>;
    cv::Matx<double, 9, 9> normal_;
    Nine gradient_;
};

// Makes the bundle's points from the tracks as they were shot, with the spins undone.
void triangulate_steadied(Bundle& bundle, std::vector<Track> tracks) {
    for (Track& track : tracks) {
        for (auto& [frame, pixel] : track.sightings) {
            const Shot& shot = bundle.shots[frame];
            const Lens& lens = bundle.lenses[shot.lens];
            const Vec3d ray = lens.ray(pixel);
            pixel = lens.project(ray - cross(shot.spin, ray) * moment_of(lens.pinhole, pixel.x, pixel.y));
        }
    }
    bundle.triangulate(tracks, 20);
}

void improve_spins(Bundle& bundle, const std::vector<Track>& as_shot, int rounds) {
    for (int round = 0; round < rounds; ++round) {
        std::vector<ShotStep> steps(bundle.shots.begin(), bundle.shots.end());
        for (const Track& point : bundle.points) {
            for (const auto& [frame, pixel] : point.sightings) {
                const Lens& lens = bundle.lenses[bundle.shots[frame].lens];
                steps[frame].add(*bundle.shots[frame].camera_from_world * point.position, lens.ray(pixel),
                                 moment_of(lens.pinhole, pixel.x, pixel.y));
            }
        }
        for (std::size_t i = 0; i < steps.size(); ++i) {
            if (bundle.shots[i].camera_from_world) steps[i].apply(bundle.shots[i]);
        }
        triangulate_steadied(bundle, as_shot);
    }
}

double mean_square(const Bundle& bundle) {
    const std::vector<double> errors = bundle.errors();
    return errors.empty() ? HUGE_VAL : cv::norm(errors, cv::NORM_L2SQR) / static_cast<double>(errors.size());
}

}  // namespace

Bundle fit_shutter(const Bundle& bundle, const std::filesystem::path& scratch, const Progress& progress) {
    Bundle rolling = bundle;
    improve_spins(rolling, bundle.points, 2);
    if (mean_square(rolling) > 0.9 * mean_square(bundle)) return bundle;
    progress.advance(0, "Measuring the shutter");
    rolling = adjust_bundle(rolling, false, scratch, progress);
    triangulate_steadied(rolling, bundle.points);
    improve_spins(rolling, bundle.points, 4);
    return rolling;
}

cv::Mat shutter_shifts(const Vec3d& spin, const Pinhole& view) {
    cv::Mat_<cv::Point2f> shifts(view.height, view.width);
    for (int y = 0; y < view.height; ++y) {
        for (int x = 0; x < view.width; ++x) {
            const Vec3d ray = view.ray(x + 0.5, y + 0.5);
            Vec3d read{x + 0.5, y + 0.5, 1};  // the row that reads a point depends on where the point has moved to
            for (int round = 0; round < 2; ++round)
                read = view.project(ray + cross(spin, ray) * moment_of(view, read.x, read.y));
            shifts(y, x) = cv::Point2d(read.x - x - 0.5, read.y - y - 0.5);
        }
    }
    return shifts;
}

}  // namespace gradina

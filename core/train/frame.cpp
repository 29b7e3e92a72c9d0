#include "core/train/frame.h"

#include <algorithm>

#include "core/math/statistics.h"

namespace gradina {
namespace {

// From outside, the subject is taken to be midway through the box; from inside, most of the way to its wall.
double view_reach(const Camera& camera, const Region& region, SceneKind kind) {
    constexpr int side = 9;
    double sum = 0;
    int count = 0;
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            const Vec3d pixel =
                camera.lens.ray((column + 0.5) * camera.lens.width / side, (row + 0.5) * camera.lens.height / side);
            const kernels::Ray<double> ray{camera.centre() + region.half_size,
                                           pixel * camera.camera_from_world.rotation};
            const auto [from, to] = kernels::inside_box(ray, (region.half_size * 2.0).as<float>());
            if (from >= to) continue;
            sum += std::lerp(from, to, kind == SceneKind::indoor ? 0.85 : 0.5);
            ++count;
        }
    }
    return count > 0 ? sum / count : length(camera.centre());
}

}  // namespace

LatticeFrame LatticeFrame::covering(const Region& region, double voxel) {
    LatticeFrame frame{static_cast<float>(voxel)};
    for (int axis = 0; axis < 3; ++axis) {
        frame.bricks[axis] =
            static_cast<int>(std::ceil((2 * region.half_size[axis] / frame.voxel + 1) / kernels::brick_side));
    }
    return frame;
}

std::vector<double> view_reaches(const Scene& scene) {
    std::vector<double> reaches;
    reaches.reserve(scene.views.size());
    for (const View& view : scene.views) {
        reaches.push_back(view_reach(in_region_frame(view.camera, scene.region), scene.region, scene.kind));
    }
    return reaches;
}

double pixel_footprint(const Scene& scene) {
    std::vector<double> footprints = view_reaches(scene);
    for (std::size_t k = 0; k < footprints.size(); ++k) footprints[k] /= scene.views[k].camera.lens.fx;
    return median(footprints);
}

kernels::ViewGeometry view_geometry(const Camera& camera, double reach, const LatticeFrame& frame, SceneKind kind) {
    const Mat3f rotation = camera.camera_from_world.rotation.as<float>();
    // On a turntable the lamps stand still beside the camera. Its axes are turned so that z is still about up.
    const Mat3f light = kind == SceneKind::turntable ? Mat3f{rotation.x, rotation.z, -rotation.y} : Mat3f::identity();
    const Pinhole& lens = camera.lens;
    return {rotation,
            light,
            ((camera.centre() - frame.origin()) / static_cast<double>(frame.voxel)).as<float>(),
            static_cast<float>(reach / frame.voxel),
            static_cast<float>(lens.fx),
            static_cast<float>(lens.fy),
            static_cast<float>(lens.cx),
            static_cast<float>(lens.cy),
            lens.width,
            lens.height};
}

}  // namespace gradina

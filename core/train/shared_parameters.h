// The starting values and learning rates of the parameters in core/kernels/parameters.h.
#pragma once

#include <span>
#include <vector>

#include "core/scene/scene.h"

namespace gradina {

struct SharedParameters {
    std::vector<float> values;
    std::vector<float> rates;   // per step, at the default batch size
    std::vector<float> decays;  // the pull to zero, against a gradient of steady sign
};

SharedParameters initial_shared_parameters(int views);

struct CameraCorrection {
    Mat3d turn;   // multiplies the camera's rotation from the right
    Vec3d shift;  // in the region's axes, in units of the view's reach
};

CameraCorrection camera_correction(std::span<const float> shared, int view);

// The scene's cameras with their learnt corrections, in the world frame.
std::vector<Camera> refined_cameras(const Scene& scene, std::span<const float> shared);

}  // namespace gradina

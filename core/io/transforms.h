// Writes nerfstudio's transforms.json, with the keys that Neuralangelo also needs.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/scene/scene.h"

namespace gradina {

// Between the two conventions for a camera's axes; it is its own inverse.
constexpr Rigid opencv_from_opengl{{{1, 0, 0}, {0, -1, 0}, {0, 0, -1}}};

struct NamedCamera {
    std::string name;  // as View::name
    Camera camera;
};

// Atomic. Poses are in the cameras' world frame, with OpenGL's camera axes as the format asks.
void write_transforms(const std::filesystem::path& path, const std::vector<NamedCamera>& cameras,
                      const std::optional<Sphere>& sphere = {});

}  // namespace gradina

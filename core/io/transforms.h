// Writes nerfstudio's transforms.json.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/scene/camera.h"

namespace gradina {

struct NamedCamera {
    std::string name;  // as View::name
    Camera camera;
};

// Atomic. Poses are in the cameras' world frame, with OpenGL's camera axes as the format asks.
void write_transforms(const std::filesystem::path& path, const std::vector<NamedCamera>& cameras);

}  // namespace gradina

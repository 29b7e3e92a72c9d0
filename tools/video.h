// Videos that look handheld: the camera wobbles, its exposure drifts, and its lens distorts and darkens the corners.
#pragma once

#include <filesystem>
#include <vector>

#include "tools/synthetic/render.h"
#include "tools/synthetic/scene.h"

namespace gradina::synthetic {

// A size at which COLMAP places every frame in seconds.
constexpr Shoot small_video{.views = 30, .width = 480, .height = 360};

// Films one orbit, with a frame for each of the shoot's views. A ".mkv" is lossless, and any other name is H.264.
// Returns the true camera of each frame, in the shape's world, without the lens's distortion.
std::vector<Camera> write_video(const std::filesystem::path& path, const Shoot& shoot = small_video);

// The same walk through another world.
std::vector<Camera> write_video(const std::filesystem::path& path, const Shoot& shoot, const World& world);

}  // namespace gradina::synthetic

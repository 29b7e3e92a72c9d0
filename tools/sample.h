// The scene of assets/sample.mp4.
#pragma once

#include "tools/synthetic/render.h"
#include "tools/synthetic/scene.h"

namespace gradina::synthetic {

constexpr Shoot sample_video{.views = 120, .width = 960, .height = 720, .samples = 3};

// Toadstools on a stump, on paving, in soft sunlight. Takes some seconds, as it works out all the light in advance.
World sample_world();

}  // namespace gradina::synthetic

// A capture that the engine can make for itself, to check and to time a device: a patterned ball on a floor.
#pragma once

#include "core/scene/scene.h"

namespace gradina {

// The photos are squares of `side` pixels, from a ring of cameras.
Scene ball_scene(int views, int side);

}  // namespace gradina

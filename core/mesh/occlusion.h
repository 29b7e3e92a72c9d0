#pragma once

#include "core/base/progress.h"
#include "core/mesh/tracer.h"

namespace gradina {

// For each vertex, the share of even light that no nearby surface blocks, from 0 to 1. `tracer` is the mesh's.
std::vector<float> ambient_light(const Mesh& mesh, const Tracer& tracer, const Progress& progress);

// One of `count` unit vectors spread evenly over the sphere, all turned about z by `twist` radians.
Vec3f spiral_direction(int index, int count, float twist);

}  // namespace gradina

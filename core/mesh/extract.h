#pragma once

#include "core/mesh/mesh.h"
#include "core/scene/surface_field.h"

namespace gradina {

// The field's zero surface in the region's frame, with normals and colours, on every core. Faces point towards positive
// distances. No edge has more than two faces, and the surface is closed except where the stored bricks end. Faces come
// in Morton order of their bricks, so any run of them is compact in space.
Mesh extract_surface(const SurfaceField& field);

}  // namespace gradina

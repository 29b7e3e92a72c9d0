#pragma once

#include "core/base/progress.h"
#include "core/mesh/mesh.h"
#include "core/scene/surface_field.h"

namespace gradina {

// The field's zero surface in the region's frame, with normals and colours, on every core. Faces point towards positive
// distances. No edge has more than two faces, and the surface is closed except where the stored bricks end. Faces come
// in Morton order of their bricks, so any run of them is compact in space.
//
// A surface of more than `most_faces` is extracted in blocks, each thinned at once, so that it is never held whole. It
// then has about that many faces, and may be pinched in places.
Mesh extract_surface(const SurfaceField& field, std::size_t most_faces = SIZE_MAX, const Progress& progress = {});

}  // namespace gradina

#pragma once

#include "core/base/progress.h"
#include "core/mesh/mesh.h"

namespace gradina {

// The same surface with UVs, its vertices repeated along the seams. Charts do not overlap, are never mirrored, share
// one scale, and lie at least two pixels apart in a texture of this size. The mesh must be manifold.
Mesh unwrap(const Mesh& mesh, int texture_size, const Progress& progress);

// Sets the tangents as MikkTSpace does, from the UVs and normals. A vertex between mirrored and plain faces is split.
void compute_tangents(Mesh& mesh);

}  // namespace gradina

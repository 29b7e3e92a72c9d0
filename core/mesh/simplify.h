#pragma once

#include "core/base/progress.h"
#include "core/mesh/mesh.h"

namespace gradina {

// The mesh with at most `faces` faces, new normals, and the colours of the vertices that stay. It is manifold, and
// closed if the input is. Large meshes are worked in runs of faces, so those should be compact in space.
Mesh simplify(const Mesh& mesh, std::size_t faces, const Progress& progress);

// About a share of the faces, of fairly even size, and with the rims untouched. It may be pinched in places.
Mesh thin_evenly(const Mesh& mesh, double share);

}  // namespace gradina

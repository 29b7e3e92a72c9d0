// What the cameras saw of a mesh.
#pragma once

#include "core/base/progress.h"
#include "core/mesh/ground.h"

namespace gradina {

// For each vertex, the number of views, up to `enough`, that see its front with nothing in the way and no mask over it.
// Only every `stride`th vertex is tried, and the rest count 0. The mesh needs normals.
std::vector<int> count_views(const Mesh& mesh, const Scene& scene, int enough, int stride, const Progress& progress);

// The mesh without the surface that no camera saw, or that masks show to be backdrop. An unseen patch stays if it
// merely spans a gap in seen surface, as in a crease, and holds no more than `largest_share` of the seen area: there
// the field is a better guess than a lid. `cut` is the ground, if the mesh has been cut from it.
Mesh remove_unseen(Mesh mesh, const Scene& scene, const std::optional<Ground>& cut, double largest_share,
                   const Progress& progress);

}  // namespace gradina

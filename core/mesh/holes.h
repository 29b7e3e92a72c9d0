// Closes holes in a manifold mesh that has colours. Call `make_manifold` afterwards: a lid over a tangled rim may
// reuse an edge.
#pragma once

#include <unordered_set>

#include "core/mesh/topology.h"
#include "core/mesh/tracer.h"

namespace gradina {

// The normal of a lid over the rim, as long as twice its projected area.
Vec3d lid_normal(const Mesh& mesh, const Loop& rim);

// Spans each rim with a smooth membrane, which bulges where it would cut through the surface.
void fill_with_membranes(Mesh& mesh, std::span<const Loop> rims);

// Caps rims that lie in one plane, with faces that point along the unit vector `normal`. A rim that runs the other way
// round is an opening in the cap about it, as under a ring.
void fill_flat(Mesh& mesh, std::span<const Loop> rims, const Vec3d& normal);

// By `edge_key`, both ways round.
using EdgeSet = std::unordered_set<std::uint64_t>;

// The surface that a membrane must stay behind.
struct Obstacle {
    const Tracer* surface = nullptr;  // null if the lid is too small to matter
    Vec3f outward{};                  // the lid's unit normal
};

// Adds vertices inside a lid until its faces are well shaped, and no larger at the rim than the rim's edges. It creates
// none of the `taken` edges. Given an obstacle, the new vertices settle into a membrane; else they stay on the lid.
void refine_lid(Mesh& mesh, std::vector<Face>& lid, const EdgeSet& taken, const std::optional<Obstacle>& obstacle);

}  // namespace gradina

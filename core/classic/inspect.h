// Ways to look at a classic model without teaching it.
#pragma once

#include "core/classic/fields.h"
#include "core/scene/surface_field.h"

namespace gradina::classic {

// The part of the surface that is in both the region and the bounding sphere.
SurfaceField sample_surface(const Model& model, const Phase& phase, const Region& region, const SurfaceDetail& detail);

// The view's centre is in the bounding sphere's frame. Alpha is how much of each pixel the surface covers.
Image draw(const Model& model, const Phase& phase, const kernels::ViewGeometry& view, int rays_at_a_time);

}  // namespace gradina::classic

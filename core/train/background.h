// The model of what lies outside the lattice: nested shells round it, the last at infinity.
#pragma once

#include "core/base/progress.h"
#include "core/train/exchange.h"
#include "core/train/photo_set.h"

namespace gradina {

// Fits the shells to the pixels that miss the surface, and returns each view's picture of them, in the layout of
// kernels::Backdrops. `findings` is the result of kernels::Survey.
at::Tensor fit_background(const PhotoSet& photos, const LatticeFrame& frame, const at::Tensor& findings,
                          const Exchange& exchange, const Progress& progress);

}  // namespace gradina

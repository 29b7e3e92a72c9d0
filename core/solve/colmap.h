// Runs COLMAP's mapper and bundle adjuster. The program is $GRADINA_COLMAP, else the one installed with this build,
// else "colmap" on PATH. Each call makes the folder `scratch` and removes it again.
#pragma once

#include <filesystem>

#include "core/base/progress.h"
#include "core/solve/bundle.h"

namespace gradina {

// Places as many of the frames as it can in one model, starting from the bundle's lenses. The result has no points.
// A careful run adjusts more often and accepts weaker starts.
Bundle map_frames(const Bundle& unplaced, const std::vector<Track>& tracks, bool careful,
                  const std::filesystem::path& scratch, const Progress& progress);

// Fits the poses and lenses to the bundle's points by least squares. The result has no points.
Bundle adjust_bundle(const Bundle& bundle, bool free_centre, const std::filesystem::path& scratch,
                     const Progress& progress);

}  // namespace gradina

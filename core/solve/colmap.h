// Runs COLMAP's mapper and bundle adjuster. Each call makes the folder `scratch` and removes it again.
#pragma once

#include <filesystem>

#include "core/base/progress.h"
#include "core/solve/bundle.h"

namespace gradina {

// $GRADINA_COLMAP, else the one installed with this build, else "colmap" on PATH.
std::string colmap_program();

struct Mapping {
    bool careful = false;     // adjusts more often, and accepts weaker starts
    bool plain_lens = false;  // fits no distortion, which can run away while few frames are placed
};

// Places as many of the frames as it can in one model, starting from the bundle's lenses. The result has no points.
Bundle map_frames(const Bundle& unplaced, const std::vector<Track>& tracks, const Mapping& mapping,
                  const std::filesystem::path& scratch, const Progress& progress);

// Fits the poses and lenses to the bundle's points by least squares. The result has no points.
Bundle adjust_bundle(const Bundle& bundle, bool free_centre, const std::filesystem::path& scratch,
                     const Progress& progress);

}  // namespace gradina

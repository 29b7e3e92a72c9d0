// Finds the cameras of the footage, or checks the given ones, and triangulates tie points.
#pragma once

#include <filesystem>

#include "core/base/progress.h"
#include "core/solve/bundle.h"
#include "core/solve/footage.h"

namespace gradina {

// Tries quickly, then with more features, pairs and care and a simpler lens. Throws an Error that names the cause if
// every try is poor.
Bundle place_frames(const Footage& footage, const std::filesystem::path& scratch, const Progress& progress);

// Keeps the given cameras, but turns them round, with a note, if the photos show that they use the other axes.
Bundle use_given_cameras(const Footage& footage, const Progress& progress);

}  // namespace gradina

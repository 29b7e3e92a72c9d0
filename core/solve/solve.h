// From an imported capture to a solved folder.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/base/progress.h"
#include "core/io/capture.h"
#include "core/solve/solution.h"

namespace gradina {

struct SolveOptions {
    std::optional<SceneKind> kind;          // detected if not given
    std::vector<std::string> switched_off;  // names of frames to leave out
    std::vector<std::string> switched_on;   // names of blurred frames to use all the same

    friend bool operator==(const SolveOptions&, const SolveOptions&) = default;
};

// `folder` is replaced once all is written. A solve too poor to train on throws an Error that says what to reshoot.
// The verdict is also sent to `progress` as a note. Features are matched on `gpu`, if one is given, to the same result.
Solution solve_capture(const Capture& capture, const std::filesystem::path& folder, const SolveOptions& options,
                       const Progress& progress, std::optional<int> gpu = {});

}  // namespace gradina

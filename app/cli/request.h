// What the command line asks for.
#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "core/project/job.h"

namespace gradina {

// A change to make once training has got this far.
struct Cue {
    double seconds = 0;
    double progress = 0;
    std::function<void(Settings&)> change;
};

struct Request {
    Plan plan;
    std::vector<std::filesystem::path> inputs;
    bool sample = false;
    std::filesystem::path project;  // empty for the default, beside the output
    Outputs outputs;
    std::filesystem::path report;
    std::filesystem::path telemetry;
    std::vector<Cue> script;

    // A whole reconstruction starts from the default options, and a single stage from those that the project has.
    bool from_defaults = false;
    std::vector<std::function<void(Settings&)>> changes;

    [[nodiscard]] std::filesystem::path project_folder() const;
    void amend(Settings& settings) const;
};

}  // namespace gradina

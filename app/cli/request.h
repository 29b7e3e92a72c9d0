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

// What is asked of the method, in Neuralangelo's or sdfstudio's words.
struct ClassicArguments {
    std::optional<MethodKind> method;
    std::filesystem::path config;
    MethodSettings settings;
    bool replaces = false;  // the settings that the project has; else these are added to them
};

struct Request {
    Plan plan;
    std::vector<std::filesystem::path> inputs;
    bool sample = false;
    std::filesystem::path project;  // empty for the default, beside the output
    Outputs outputs;
    bool makes_output_folder = false;
    std::filesystem::path report;
    std::filesystem::path telemetry;
    std::vector<Cue> script;
    ClassicArguments classic;
    std::vector<std::string> notes;  // to be told before the work starts

    // A whole reconstruction starts from the default options, and a single stage from those that the project has.
    bool from_defaults = false;
    std::vector<std::function<void(Settings&)>> changes;

    [[nodiscard]] std::filesystem::path project_folder() const;

    // Returns sentences on what has no effect.
    std::vector<std::string> amend(Settings& settings) const;
};

}  // namespace gradina

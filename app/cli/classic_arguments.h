// The command lines of Neuralangelo's train.py and extract_mesh.py, and of sdfstudio's ns-train.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/cli/request.h"

namespace gradina {

// Takes their options out of the arguments, which begin with a subcommand that `is_own` knows the options of.
ClassicArguments take_classic_arguments(std::vector<std::string>& arguments,
                                        const std::function<bool(const std::string& option)>& is_own);

// Reads the request's configuration, and settles what it and the arguments say of its data, project and devices.
void resolve_classic_arguments(Request& request);

}  // namespace gradina

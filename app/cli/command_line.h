#pragma once

#include <string>
#include <vector>

namespace gradina {

// The whole program. The arguments are those after its name; the result is its exit status.
int run_command_line(std::vector<std::string> arguments);

}  // namespace gradina

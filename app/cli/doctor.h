#pragma once

#include <iosfwd>

namespace gradina {

// Reports what this machine can train with, and tests it. Returns the exit status: 1 if anything failed.
int run_doctor(std::ostream& out);

}  // namespace gradina

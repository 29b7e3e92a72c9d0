#pragma once

#include "app/cli/request.h"

namespace gradina {

// Drives a job to its end, telling its progress on standard error. Returns the exit status, or throws an Error.
int run_request(Request request);

}  // namespace gradina

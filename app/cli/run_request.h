#pragma once

#include "app/cli/request.h"

namespace gradina {

// Drives a job to its end, telling its progress on standard error. Returns the exit status, or throws an Error.
// `watch` is shown a snapshot many times a second, and the last one.
int run_request(Request request, const std::function<void(const Snapshot&)>& watch = {});

}  // namespace gradina

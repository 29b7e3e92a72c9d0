// Runs another program, which never outlives the call or this process.
#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

namespace gradina {

// `command` is the program, looked for on PATH unless it holds a slash, and its arguments; no shell reads them.
// `on_line` gets each line of its output and error streams. Returns its exit status, or 128 plus the signal that ended
// it. Throws Cancelled if asked to stop, and an Error if the program cannot be started.
// `settings`, each "NAME=value", are added to its environment.
int run_program(const std::vector<std::string>& command, const std::function<void(std::string_view)>& on_line,
                const std::stop_token& stop = {}, const std::vector<std::string>& settings = {});

}  // namespace gradina

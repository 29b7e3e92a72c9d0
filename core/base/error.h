// The exceptions that end a job. Bugs are asserted instead.
#pragma once

#include <stdexcept>
#include <utility>

#include "core/base/format.h"

namespace gradina {

// Bad input or a failing machine. The message is one sentence for the user: it names the cause, and the next step.
class Error : public std::runtime_error {
public:
    template <class... Args>
    explicit Error(std::format_string<Args...> format, Args&&... args)
        : std::runtime_error(formatted(format, std::forward<Args>(args)...)) {}
};

// One of a run's devices has failed, and the others may go on. The message is a clause, such as "it is out of memory".
class DeviceFault : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// The user asked the job to stop.
class Cancelled : public std::runtime_error {
public:
    Cancelled() : std::runtime_error("Cancelled.") {}
};

}  // namespace gradina

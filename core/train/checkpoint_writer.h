#pragma once

#include <filesystem>
#include <functional>

namespace gradina {

// Holds a copy of a run's state, and writes it atomically on any thread. It throws an Error, and writes nothing, if a
// value is not a number.
using CheckpointWriter = std::function<void(const std::filesystem::path& file)>;

}  // namespace gradina

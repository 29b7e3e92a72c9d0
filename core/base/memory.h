#pragma once

#include <cstddef>
#include <filesystem>

namespace gradina {

// The bytes of main memory that this process could still take before the machine, or a container or job that it runs
// in, ran out. `root` is where /proc and /sys are found.
std::size_t spare_memory(const std::filesystem::path& root = "/");

}  // namespace gradina

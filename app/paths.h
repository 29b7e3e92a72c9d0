// Where the program's own files and the user's are.
#pragma once

#include <cstdlib>
#include <filesystem>

#include "core/base/system.h"

namespace gradina {

inline std::filesystem::path sample_video() { return resource("assets/sample.mp4"); }

inline std::filesystem::path home_folder() {
    const char* home = std::getenv("HOME");
    return home != nullptr && *home != 0 ? home : std::filesystem::current_path();
}

// Absolute and with no trailing slash, so that one file is always spelt one way.
inline std::filesystem::path full_path(const std::filesystem::path& path) {
    const std::filesystem::path full = (std::filesystem::absolute(path) / "").lexically_normal().parent_path();
    std::error_code failure;
    const std::filesystem::path real = std::filesystem::canonical(path, failure);
    return failure ? full : real;
}

}  // namespace gradina

// Tells whether the files that a capture is read from have changed.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "core/base/progress.h"

namespace gradina {

struct Fingerprint {
    std::string stamp;   // of paths, sizes and times: quick, and if it is the same then so is the digest
    std::string digest;  // of names and contents: the same for a copy that is kept elsewhere
};

std::string stamp_of(std::span<const std::filesystem::path> files);
std::string digest_of(std::span<const std::filesystem::path> files, const Progress& progress);

}  // namespace gradina

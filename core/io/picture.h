// Picture files in and out.
#pragma once

#include <filesystem>

#include "core/scene/image.h"

namespace gradina {

// Upright, and shrunk if need be to `longest_side` pixels.
Image read_image(const std::filesystem::path& path, int longest_side = 1 << 16);

// Atomic. A ".jpg" loses alpha; any other name gives a PNG.
void write_image(const std::filesystem::path& path, const Image& image);

}  // namespace gradina

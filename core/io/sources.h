// Works out what the user's inputs are. No pixels are read.
#pragma once

#include <filesystem>
#include <vector>

#include "core/io/posed_set.h"

namespace gradina {

struct Sources {
    std::vector<std::filesystem::path> videos;
    PosedSet stills;  // with cameras for all of the photos, or for none; names are unique
};

// Throws an Error if there is nothing to import.
Sources find_sources(const std::vector<std::filesystem::path>& inputs);

// The pictures in a folder itself, in the order of their names, with numbers by value.
std::vector<std::filesystem::path> list_pictures(const std::filesystem::path& folder);

}  // namespace gradina

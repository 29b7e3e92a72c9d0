// What COLMAP 3.13 is handed. Frame i is image i + 1 and is named "i"; lens i is camera i + 1.
#pragma once

#include <filesystem>

#include "core/solve/bundle.h"

namespace gradina {

// Adds the frames, with the tracks as their verified matches, to an empty database that COLMAP made.
void fill_database(const std::filesystem::path& file, const Bundle& bundle, const std::vector<Track>& tracks);

// A text model of the placed frames and the points. Its lenses have one focal length, a centre and two radial terms.
void write_text_model(const std::filesystem::path& folder, const Bundle& bundle);

}  // namespace gradina

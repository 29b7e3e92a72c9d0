// Where the studio keeps things in the user's home: new projects, and what it remembers between sittings.
#pragma once

#include <filesystem>
#include <vector>

#include "core/project/records.h"

namespace gradina {

// The project in ~/Gradina that was begun from these inputs, or a free name there.
std::filesystem::path project_folder_for(const std::vector<std::filesystem::path>& inputs);

// Nothing in them is worth a complaint: what cannot be read gives the defaults, and what cannot be saved is let go.
Preferences load_preferences();
void save_preferences(const Preferences& preferences);

void add_recent(Preferences& preferences, const std::filesystem::path& project);

}  // namespace gradina

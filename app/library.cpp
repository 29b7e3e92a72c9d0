#include "app/library.h"

#include <algorithm>
#include <cstdlib>

#include "app/paths.h"
#include "core/base/error.h"
#include "core/base/format.h"
#include "core/project/project.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_recent = 12;

fs::path preferences_path() {
    const char* base = std::getenv("XDG_CONFIG_HOME");
    return (base != nullptr && *base != 0 ? base : home_folder() / ".config") / "gradina/studio.json";
}

bool was_begun_from(const fs::path& folder, const std::vector<fs::path>& inputs) {
    try {
        return std::ranges::mismatch(inputs, saved_settings(folder).inputs).in1 == inputs.end();
    } catch (const Error&) {
        return false;
    }
}

}  // namespace

fs::path project_folder_for(const std::vector<fs::path>& inputs) {
    const fs::path& first = inputs.front();
    const bool named_by_folder = inputs.size() > 1 || first.extension() == ".json";
    const std::string name = named_by_folder ? first.parent_path().filename() : first.stem();
    for (int number = 1;; ++number) {
        fs::path folder =
            home_folder() / "Gradina" / (number == 1 ? name + ".gradina" : formatted("{} {}.gradina", name, number));
        if (std::error_code ignored; !fs::exists(folder, ignored) || was_begun_from(folder, inputs)) return folder;
    }
}

Preferences load_preferences() {
    try {
        auto preferences = read_record<Preferences>(preferences_path());
        std::erase_if(preferences.recent, [](const fs::path& folder) { return !is_project(folder); });
        preferences.window_width = std::clamp(preferences.window_width, 320, 8192);
        preferences.window_height = std::clamp(preferences.window_height, 240, 8192);
        if (preferences.scale < 0.5F || preferences.scale > 4) preferences.scale = 0;
        return preferences;
    } catch (const Error&) {
        return {};
    }
}

void save_preferences(const Preferences& preferences) {
    std::error_code ignored;
    fs::create_directories(preferences_path().parent_path(), ignored);
    try {
        write_record(preferences_path(), preferences);
    } catch (const Error&) {
        return;
    }
}

void add_recent(Preferences& preferences, const fs::path& project) {
    std::erase(preferences.recent, project);
    preferences.recent.insert(preferences.recent.begin(), project);
    if (preferences.recent.size() > most_recent) preferences.recent.pop_back();
}

}  // namespace gradina

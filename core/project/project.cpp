#include "core/project/project.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/project/records.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view manifest_name = "gradina.json";
constexpr std::string_view lock_name = "gradina.lock";

// Whether there is nothing but the manifest, its draft and the lock.
bool is_bare(const fs::path& folder) {
    std::error_code failure;
    const auto ours = [](const fs::directory_entry& entry) {
        const std::string name = entry.path().filename().string();
        return name == lock_name || name == manifest_name || name == formatted(".{}.part", manifest_name);
    };
    return std::ranges::all_of(fs::directory_iterator(folder, failure), ours) && !failure;
}

// Says whether the folder had to be made.
bool prepare(const fs::path& folder) {
    std::error_code failure;
    if (!fs::exists(folder, failure)) {
        fs::create_directories(folder, failure);
        if (failure) throw Error("Cannot make the project folder \"{}\": {}.", folder.string(), failure.message());
        return true;
    }
    if (!is_project(folder) && !is_bare(folder)) {
        throw Error("\"{}\" is not a Gradina project, so it is left alone: choose a new or empty folder.",
                    folder.string());
    }
    return false;
}

}  // namespace

bool is_project(const fs::path& folder) {
    std::error_code ignored;
    return fs::is_regular_file(folder / manifest_name, ignored);
}

Settings saved_settings(const fs::path& folder) {
    const auto manifest = read_record<Manifest>(folder / manifest_name);
    if (manifest.format < 1) throw Error("\"{}\" is damaged: it has no format.", (folder / manifest_name).string());
    return manifest.settings;
}

fs::path thumbnail_path(const fs::path& folder) { return folder / "thumbnail.jpg"; }

Project::Project(const fs::path& folder)
    : folder_(fs::absolute(folder)), made_folder_(prepare(folder_)), lock_(folder_ / lock_name) {
    if (!is_project(folder_)) save({});
    settings_ = saved_settings(folder_);
}

Project::~Project() {
    std::error_code ignored;
    if (made_folder_ && is_bare(folder_)) fs::remove_all(folder_, ignored);
}

void Project::save(const Settings& settings) {
    write_record(folder_ / manifest_name, Manifest{project_format, settings});
    settings_ = settings;
}

}  // namespace gradina

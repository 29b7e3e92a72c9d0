// A project folder, held by one process at a time.
#pragma once

#include <filesystem>

#include "core/base/system.h"
#include "core/project/settings.h"

namespace gradina {

bool is_project(const std::filesystem::path& folder);

// Reads them without taking the lock.
Settings saved_settings(const std::filesystem::path& folder);

// A small picture of the project's capture. It exists once frames are imported.
std::filesystem::path thumbnail_path(const std::filesystem::path& folder);

class Project {
public:
    // Opens the project, or begins one if the folder is missing or empty. Throws an Error, and changes nothing, if the
    // folder holds anything else, is of a newer format or is open elsewhere.
    explicit Project(const std::filesystem::path& folder);
    Project(const Project&) = delete;
    Project& operator=(const Project&) = delete;

    // A project that was begun here and holds no work is removed.
    ~Project();

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
    [[nodiscard]] const Settings& settings() const { return settings_; }

    void save(const Settings& settings);

private:
    std::filesystem::path folder_;
    bool made_folder_;
    FileLock lock_;
    Settings settings_;
};

}  // namespace gradina

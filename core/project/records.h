// The JSON files of a project and of the studio. A key that a file lacks keeps its default.
#pragma once

#include <filesystem>
#include <vector>

#include "core/project/settings.h"

namespace gradina {

constexpr int project_format = 1;

struct Manifest {
    int format = 0;
    Settings settings;
};

// What the studio remembers between sittings.
struct Preferences {
    std::vector<std::filesystem::path> recent;  // newest first
    std::filesystem::path browsed;              // the folder that the file browser was last in
    int window_width = 1280;                    // all sizes are in pixels at a scale of 1
    int window_height = 720;
    float side_width = 320;
    float dock_height = 200;
    float scale = 0;  // 0 follows the screen
};

struct Snapshot;

// For a Manifest, Work, History or Preferences. Throws an Error that names a damaged file.
template <class T>
T read_record(const std::filesystem::path& path);
template <class T>
void write_record(const std::filesystem::path& path, const T& record);

bool operator==(const Settings& a, const Settings& b);

// The figures of `--report`.
void write_report(const std::filesystem::path& path, const Snapshot& snapshot);

}  // namespace gradina

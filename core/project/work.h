// One go at a stage: a numbered folder, such as "solve-2", inside the folder of the stage before it. Its record says
// what it was made from, so changed settings start a new folder, and changing them back finds the old one.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "core/project/fingerprint.h"
#include "core/project/settings.h"

namespace gradina {

struct Work {
    std::filesystem::path folder;
    Settings settings;
    Fingerprint sources;  // of an import
    double seconds = 0;   // wall time, over all sittings
    bool finished = false;

    // Where the stage keeps what it made.
    [[nodiscard]] std::filesystem::path result() const { return folder / "result"; }

    void save() const;
};

// The newest work of a stage under `parent` that `fits`. A damaged record fits nothing.
std::optional<Work> find_work(const std::filesystem::path& parent, Stage stage,
                              const std::function<bool(const Work&)>& fits);

// An import or a solve cannot be continued, so what a crash left of one is removed first.
Work begin_work(const std::filesystem::path& parent, Stage stage, const Settings& settings);

// Removes work that holds nothing worth keeping.
void discard(const Work& work);

}  // namespace gradina

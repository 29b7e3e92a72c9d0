#include "core/project/work.h"

#include <charconv>
#include <map>

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/project/names.h"
#include "core/project/records.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;

constexpr const char* record_name = "work.json";

// By number, newest first.
std::map<unsigned, fs::path, std::greater<>> numbered_folders(const fs::path& parent, Stage stage) {
    const std::string prefix = formatted("{}-", name_of(stage));
    std::map<unsigned, fs::path, std::greater<>> folders;
    for (const auto& entry : fs::directory_iterator(parent)) {
        const std::string name = entry.path().filename().string();
        unsigned number = 0;
        if (name.starts_with(prefix)) std::from_chars(name.data() + prefix.size(), name.data() + name.size(), number);
        if (number > 0 && name == prefix + std::to_string(number)) folders[number] = entry.path();
    }
    return folders;
}

std::optional<Work> read_if_sound(const fs::path& folder) {
    if (fs::is_symlink(folder)) return std::nullopt;  // it could lead our writes out of the project
    try {
        Work work = read_record<Work>(folder / record_name);
        work.folder = folder;
        return work;
    } catch (const Error&) {
        return std::nullopt;
    }
}

}  // namespace

void Work::save() const { write_record(folder / record_name, *this); }

std::optional<Work> find_work(const fs::path& parent, Stage stage, const std::function<bool(const Work&)>& fits) {
    for (const auto& [number, folder] : numbered_folders(parent, stage)) {
        if (auto work = read_if_sound(folder); work && fits(*work)) return work;
    }
    return std::nullopt;
}

Work begin_work(const fs::path& parent, Stage stage, const Settings& settings) {
    const auto folders = numbered_folders(parent, stage);
    const unsigned number = folders.empty() ? 1 : folders.begin()->first + 1;
    for (const auto& [earlier, folder] : folders) {
        if (const auto left = read_if_sound(folder); left && !left->finished && stage != Stage::train) discard(*left);
    }
    Work work{parent / formatted("{}-{}", name_of(stage), number), settings};
    if (std::error_code failure; !fs::create_directory(work.folder, failure)) {
        throw Error("Cannot make \"{}\": {}.", work.folder.string(), failure.message());
    }
    work.save();
    return work;
}

void discard(const Work& work) {
    std::error_code ignored;
    fs::remove_all(work.folder, ignored);
}

}  // namespace gradina

#include "core/base/memory.h"

#include <algorithm>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

namespace gradina {
namespace {

namespace fs = std::filesystem;

// The number after the word `key`, or the file's first word if there is no key.
std::optional<std::size_t> number_in(const fs::path& path, std::string_view key = {}) {
    std::ifstream file(path);
    for (std::string word; word != key && file >> word;) {
    }
    std::size_t number = 0;
    return file >> number ? std::optional(number) : std::nullopt;
}

// The process's place in the unified hierarchy of control groups.
fs::path own_group(const fs::path& root) {
    std::ifstream file(root / "proc/self/cgroup");
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with("0::/")) return line.substr(4);
    }
    return {};
}

}  // namespace

std::size_t spare_memory(const fs::path& root) {
    const auto kilobytes = number_in(root / "proc/meminfo", "MemAvailable:");
    std::size_t spare = kilobytes ? *kilobytes * 1024 : std::numeric_limits<std::size_t>::max();
    for (fs::path group = own_group(root);; group = group.parent_path()) {
        const fs::path folder = root / "sys/fs/cgroup" / group;
        if (const auto limit = number_in(folder / "memory.max")) {
            const std::size_t used = number_in(folder / "memory.stat", "anon").value_or(0);  // the page cache gives way
            spare = std::min(spare, *limit - std::min(used, *limit));
        }
        if (group.empty()) return spare;
    }
}

}  // namespace gradina

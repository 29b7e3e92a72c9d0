// Finds files that a list names as another system would: Windows ignores case, and macOS stores accents apart.
#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace gradina {

// It reads each folder once, so keep one only for as long as one list is read.
class Spellings {
public:
    // The path as it is spelt on disk. A part that no entry matches, or that several do, stays as it is given.
    std::filesystem::path on_disk(const std::filesystem::path& path);

private:
    using Entries = std::multimap<std::string, std::filesystem::path>;  // by folded name

    const Entries& entries_of(const std::filesystem::path& folder);

    std::map<std::filesystem::path, Entries> folders_;
};

}  // namespace gradina

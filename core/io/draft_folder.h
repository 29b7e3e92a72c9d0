#pragma once

#include <cstdint>
#include <filesystem>

namespace gradina {

// A new folder beside its target, which it replaces when committed. Otherwise it is removed with all it holds.
class DraftFolder {
public:
    // Throws an Error if the folder cannot be made.
    explicit DraftFolder(const std::filesystem::path& target);
    DraftFolder(const DraftFolder&) = delete;
    DraftFolder& operator=(const DraftFolder&) = delete;
    ~DraftFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    // Throws an Error if the disk has less room than this.
    void require_space(std::uintmax_t bytes) const;

    void commit();

private:
    std::filesystem::path target_;
    std::filesystem::path path_;
};

}  // namespace gradina

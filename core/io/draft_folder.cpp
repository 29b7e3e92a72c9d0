#include "core/io/draft_folder.h"

#include "core/base/error.h"

namespace gradina {

namespace fs = std::filesystem;

namespace {

fs::path beside(const fs::path& target, const char* suffix) {
    return target.parent_path() / ("." + target.filename().string() + suffix);
}

void check(const std::error_code& failure, const fs::path& folder) {
    if (failure) throw Error("Cannot write \"{}\": {}.", folder.string(), failure.message());
}

}  // namespace

DraftFolder::DraftFolder(const fs::path& target)
    : target_(target.has_filename() ? target : target.parent_path()), path_(beside(target_, ".part")) {
    std::error_code failure;
    fs::remove_all(path_, failure);
    fs::create_directories(path_, failure);
    check(failure, target_);
}

DraftFolder::~DraftFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

void DraftFolder::require_space(std::uintmax_t bytes) const {
    std::error_code ignored;  // a size that cannot be learnt reads as the largest
    const std::uintmax_t available = fs::space(path_, ignored).available;
    if (available >= bytes) return;
    throw Error("\"{}\" needs about {} MB, but its disk has {} MB free.", target_.string(), bytes >> 20,
                available >> 20);
}

void DraftFolder::commit() {
    const fs::path old = beside(target_, ".old");
    std::error_code failure;
    fs::remove_all(old, failure);
    fs::rename(target_, old, failure);  // fails if there is none
    fs::rename(path_, target_, failure);
    check(failure, target_);
    fs::remove_all(old, failure);
}

}  // namespace gradina

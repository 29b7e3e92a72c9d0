#include "core/io/spelling.h"

#include <unicode/normalizer2.h>

namespace gradina {
namespace {

namespace fs = std::filesystem;

std::string folded(const fs::path& name) {
    UErrorCode status = U_ZERO_ERROR;
    std::string text;
    return icu::Normalizer2::getNFKCCasefoldInstance(status)
        ->normalize(icu::UnicodeString::fromUTF8(name.string()), status)
        .toUTF8String(text);
}

}  // namespace

fs::path Spellings::on_disk(const fs::path& path) {
    if (std::error_code ignored; !path.has_filename() || fs::exists(path, ignored)) return path;
    const fs::path folder = on_disk(path.parent_path());
    const Entries& entries = entries_of(folder);
    const std::string name = folded(path.filename());
    return folder / (entries.count(name) == 1 ? entries.find(name)->second : path.filename());
}

const Spellings::Entries& Spellings::entries_of(const fs::path& folder) {
    const auto [known, is_new] = folders_.try_emplace(folder);
    if (!is_new) return known->second;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, ignored))
        known->second.emplace(folded(entry.path().filename()), entry.path().filename());
    return known->second;
}

}  // namespace gradina

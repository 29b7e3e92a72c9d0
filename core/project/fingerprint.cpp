#include "core/project/fingerprint.h"

#include <xxhash.h>

#include <fstream>
#include <vector>

#include "core/base/error.h"
#include "core/base/format.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;

std::uint64_t mix(std::uint64_t hash, std::string_view bytes) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), hash);
}

}  // namespace

std::string stamp_of(std::span<const fs::path> files) {
    std::uint64_t hash = 0;
    for (const fs::path& file : files) {
        std::error_code ignored;  // import names what it cannot read
        const auto changed = fs::last_write_time(file, ignored).time_since_epoch().count();
        hash = mix(hash, formatted("{} {} {}", file.string(), fs::file_size(file, ignored), changed));
    }
    return formatted("{:016x}", hash);
}

std::string digest_of(std::span<const fs::path> files, const Progress& progress) {
    std::uint64_t hash = 0;
    std::vector<char> block(1 << 20);
    for (const fs::path& file : files) {
        hash = mix(hash, file.filename().string());
        for (std::ifstream stream(file, std::ios::binary); stream;) {
            progress.advance(0, "Checking the input");
            stream.read(block.data(), std::ssize(block));
            hash = mix(hash, {block.data(), static_cast<std::size_t>(stream.gcount())});
        }
    }
    return formatted("{:016x}", hash);
}

}  // namespace gradina

#include "core/base/files.h"

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <system_error>

#include "core/base/error.h"
#include "core/base/system.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view verb, const fs::path& path, int code = errno) {
    throw Error("Cannot {} \"{}\": {}.", verb, path.string(), std::generic_category().message(code));
}

// A new file beside its target, removed unless it is committed.
class Draft {
public:
    explicit Draft(const fs::path& target)
        : target_(target), path_(target.parent_path() / ("." + target.filename().string() + ".part")) {
        std::error_code ignored;
        if (fs::is_directory(target, ignored)) fail("write", target, EISDIR);
        fs::remove(path_, ignored);  // so that a link left in its place is not followed
        stream_.open(path_, std::ios::binary);
        if (!stream_) fail("write", target);
    }
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft() { std::remove(path_.c_str()); }

    std::ostream& stream() { return stream_; }

    void commit() {
        stream_.close();
        if (!stream_ || !flush_to_disk(path_) || std::rename(path_.c_str(), target_.c_str()) != 0)
            fail("write", target_);
    }

private:
    fs::path target_;
    fs::path path_;
    std::ofstream stream_;
};

}  // namespace

std::uintmax_t size_within(const fs::path& path, int most_megabytes) {
    std::error_code failure;
    if (fs::is_other(path, failure)) throw Error("Cannot read \"{}\": it is not a plain file.", path.string());
    const std::uintmax_t size = fs::file_size(path, failure);
    if (failure) fail("read", path, failure.value());
    if (size > static_cast<std::uintmax_t>(most_megabytes) << 20)
        throw Error("\"{}\" is too large: the limit for such a file is {} MB.", path.string(), most_megabytes);
    return size;
}

std::string read_file(const fs::path& path, int most_megabytes) {
    std::string bytes(size_within(path, most_megabytes), '\0');
    std::ifstream file(path, std::ios::binary);
    if (!file || file.read(bytes.data(), std::ssize(bytes)).bad()) fail("read", path);
    bytes.resize(file.gcount());
    return bytes;
}

void write_atomically(const fs::path& path, std::string_view bytes) {
    write_atomically(path, [bytes](std::ostream& out) { out << bytes; });
}

void write_atomically(const fs::path& path, const std::function<void(std::ostream&)>& write) {
    Draft draft(path);
    write(draft.stream());
    draft.commit();
}

void check_writable(const fs::path& path) { const Draft draft(path); }

}  // namespace gradina

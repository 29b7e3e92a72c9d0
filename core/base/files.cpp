#include "core/base/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <sstream>
#include <system_error>

#include "core/base/error.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view verb, const fs::path& path, int code = errno) {
    throw Error("Cannot {} \"{}\": {}.", verb, path.string(), std::generic_category().message(code));
}

bool flush_to_disk(const fs::path& path) {
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return false;
    const bool flushed = fsync(descriptor) == 0;
    close(descriptor);
    return flushed;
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
    ~Draft() { unlink(path_.c_str()); }

    std::ostream& stream() { return stream_; }

    void commit() {
        stream_.close();
        if (!stream_ || !flush_to_disk(path_) || rename(path_.c_str(), target_.c_str()) != 0) fail("write", target_);
    }

private:
    fs::path target_;
    fs::path path_;
    std::ofstream stream_;
};

}  // namespace

std::string read_file(const fs::path& path) {
    if (std::error_code ignored; fs::is_directory(path, ignored)) fail("read", path, EISDIR);
    const std::ifstream file(path, std::ios::binary);
    if (!file) fail("read", path);
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return std::move(bytes).str();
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

#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <limits>
#include <optional>

#include "core/base/error.h"
#include "core/base/system.h"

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

double cpu_seconds_of(pthread_t thread) {
    clockid_t clock{};
    timespec time{};
    if (pthread_getcpuclockid(thread, &clock) == 0) clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

}  // namespace

int core_count() {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
    return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

double thread_cpu_seconds(std::thread& thread) { return cpu_seconds_of(thread.native_handle()); }

double own_cpu_seconds() { return cpu_seconds_of(pthread_self()); }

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

std::size_t resident_memory() { return number_in("/proc/self/status", "VmRSS:").value_or(0) * 1024; }

void keep_freed_memory() {
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    mallopt(M_TOP_PAD, 64 << 20);
}

fs::path resource(const fs::path& name) {
    return fs::read_symlink("/proc/self/exe").parent_path() / "resources" / name;
}

int terminal_columns() {
    winsize size{};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) return 0;
    return size.ws_col > 1 ? size.ws_col : 80;
}

bool in_natural_order(const std::string& a, const std::string& b) { return strverscmp(a.c_str(), b.c_str()) < 0; }

bool flush_to_disk(const fs::path& file) {
    const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return false;
    const bool flushed = fsync(descriptor) == 0;
    close(descriptor);
    return flushed;
}

FileLock::FileLock(const fs::path& file)
    : descriptor_(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666)) {
    if (descriptor_ >= 0 && flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return;
    const int code = errno;
    if (descriptor_ >= 0) close(descriptor_);
    const std::string folder = file.parent_path().string();
    if (code == EWOULDBLOCK) throw Error("\"{}\" is open in another Gradina: close it there first.", folder);
    throw Error("Cannot write in \"{}\": {}.", folder, std::generic_category().message(code));
}

FileLock::~FileLock() {
    flock(descriptor_, LOCK_UN);  // a child that has not yet called exec shares the descriptor
    close(descriptor_);
}

}  // namespace gradina

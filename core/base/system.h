// What Gradina asks of the operating system. A port writes this again, and subprocess.cpp.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <thread>

namespace gradina {

// The cores that this process may run on.
int core_count();

// The processor time that a living thread has had, in seconds.
double thread_cpu_seconds(std::thread& thread);
double own_cpu_seconds();

// The bytes of main memory that this process could still take before the machine, or a container or job that it runs
// in, ran out. `root` is where /proc and /sys are found.
std::size_t spare_memory(const std::filesystem::path& root = "/");

// The bytes of main memory that this process holds now.
std::size_t resident_memory();

// Has the C library keep megabytes that are freed, for the next allocation, and not hand them back each time.
void keep_freed_memory();

// One of the program's own files, such as "shaders/grid.vert", in the folder "resources" beside it.
std::filesystem::path resource(const std::filesystem::path& name);

// Of standard error; 0 if that is not a terminal.
int terminal_columns();

// Puts "9.jpg" before "10.jpg".
bool in_natural_order(const std::string& a, const std::string& b);

// On failure, errno has the reason.
bool flush_to_disk(const std::filesystem::path& file);

// Held by one at a time. The system lets go of it however the process ends, so it is never stale.
class FileLock {
public:
    // Makes the file if need be, and never follows a link. Throws an Error that names the file's folder.
    explicit FileLock(const std::filesystem::path& file);
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;
    ~FileLock();

private:
    int descriptor_;
};

}  // namespace gradina

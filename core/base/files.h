// Whole-file reads, and writes that leave either the old file or the new one whenever the process dies.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>

namespace gradina {

// Each throws an Error that names the file and the reason. A device, a pipe or too large a file is not opened.
std::uintmax_t size_within(const std::filesystem::path& path, int most_megabytes);
std::string read_file(const std::filesystem::path& path, int most_megabytes = 1024);
void write_atomically(const std::filesystem::path& path, std::string_view bytes);
void write_atomically(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);

// Throws now what writing `path` would throw later, and leaves nothing behind.
void check_writable(const std::filesystem::path& path);

}  // namespace gradina

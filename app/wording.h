// Numbers as a person reads and types them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/math/vec.h"

namespace gradina {

// Such as "45 s", "2 min 5 s" or "1 h 10 min".
std::string say_duration(double seconds);

// Rounded as befits a guess: "15 s left", "3 min left".
std::string say_time_left(double seconds);

// Such as "1,250,000".
std::string say_count(std::int64_t count);

// Such as "12.5 cm".
std::string say_length(double metres);
std::string say_size(const Vec3d& metres);

// Each gives nothing for text that is unclear.
std::optional<double> read_duration(std::string_view text);  // "90", "90s", "2.5m", "5 min", "1h30m"; in seconds
std::optional<int> read_count(std::string_view text);        // "100000", "100k", "1.5M"
std::optional<double> read_length(std::string_view text);    // "12.5 cm", "3in"; in metres, and above zero
std::optional<double> read_positive(std::string_view text);  // "0.001", "1e-3"

}  // namespace gradina

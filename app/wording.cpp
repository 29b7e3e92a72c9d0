#include "app/wording.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <map>

#include "core/base/format.h"

namespace gradina {
namespace {

using Units = std::map<std::string_view, double>;

// Takes a number and its unit off the front of the text.
std::optional<double> take_quantity(std::string_view& text, const Units& units) {
    const auto take_while = [&text](std::string_view allowed) {
        const std::string_view taken = text.substr(0, text.find_first_not_of(allowed));
        text.remove_prefix(taken.size());
        return taken;
    };
    take_while(" ");
    const std::string_view digits = take_while("0123456789.");
    take_while(" ");
    const auto unit = units.find(take_while("abcdefghijklmnopqrstuvwxyzKM"));
    take_while(" ");
    double value = 0;
    const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), value);
    if (failure != std::errc() || end != digits.end() || unit == units.end()) return std::nullopt;
    return value * unit->second;
}

std::pair<double, const char*> unit_for(double metres) {
    if (metres >= 1) return {1, "m"};
    return metres >= 0.01 ? std::pair(0.01, "cm") : std::pair(0.001, "mm");
}

}  // namespace

std::string say_duration(double seconds) {
    const long whole = std::lround(seconds);
    if (whole < 60) return formatted("{} s", whole);
    if (whole >= 3600)
        return formatted("{} h", whole / 3600) + (whole % 3600 < 60 ? "" : formatted(" {} min", whole / 60 % 60));
    return whole % 60 == 0 ? formatted("{} min", whole / 60) : formatted("{} min {} s", whole / 60, whole % 60);
}

std::string say_time_left(double seconds) {
    const double step = seconds > 90 ? 60 : 5;
    return say_duration(step * std::max(1.0, std::round(seconds / step))) + " left";
}

std::string say_count(std::int64_t count) {
    std::string digits = std::to_string(count);
    for (auto at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(at, ",");
    return digits;
}

std::string say_length(double metres) {
    const auto [unit, name] = unit_for(metres);
    return formatted("{:.4g} {}", metres / unit, name);
}

std::string say_size(const Vec3d& metres) {
    const auto [unit, name] = unit_for(std::max({metres.x, metres.y, metres.z}));
    return formatted("{:.3g} × {:.3g} × {:.3g} {}", metres.x / unit, metres.y / unit, metres.z / unit, name);
}

std::optional<double> read_duration(std::string_view text) {
    static const Units units{{"s", 1}, {"sec", 1}, {"m", 60}, {"min", 60}, {"h", 3600}};
    if (std::string_view rest = text; const auto bare = take_quantity(rest, {{"", 1}}))
        return rest.empty() ? bare : std::nullopt;
    double seconds = 0;
    do {
        const std::optional<double> part = take_quantity(text, units);
        if (!part) return std::nullopt;
        seconds += *part;
    } while (!text.empty());
    return seconds;
}

std::optional<int> read_count(std::string_view text) {
    static const Units units{{"k", 1e3}, {"K", 1e3}, {"m", 1e6}, {"M", 1e6}};
    // A point needs a unit: "100.000" could be a hundred or a hundred thousand.
    const bool digits_only = text.find_first_not_of("0123456789") == std::string_view::npos;
    const std::optional<double> count = take_quantity(text, digits_only ? Units{{"", 1}} : units);
    if (!count || !text.empty() || *count > std::numeric_limits<int>::max()) return std::nullopt;
    return static_cast<int>(std::lround(*count));
}

std::optional<double> read_length(std::string_view text) {
    static const Units units{{"mm", 0.001}, {"cm", 0.01}, {"m", 1}, {"in", 0.0254}, {"ft", 0.3048}};
    const std::optional<double> metres = take_quantity(text, units);
    return text.empty() && metres > 0 ? metres : std::nullopt;
}

std::optional<double> read_positive(std::string_view text) {
    double value = 0;
    const auto [end, failure] = std::from_chars(text.begin(), text.end(), value);
    return failure == std::errc() && end == text.end() && std::isfinite(value) && value > 0 ? std::optional(value)
                                                                                            : std::nullopt;
}

}  // namespace gradina

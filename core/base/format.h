// std::format with its machinery compiled once: inlined, it doubles the time that a small source file takes to build.
#pragma once

#include <format>
#include <string>
#include <string_view>

namespace gradina {

std::string format_arguments(std::string_view format, std::format_args arguments);

template <class... Args>
std::string formatted(std::format_string<Args...> format, Args&&... args) {
    return format_arguments(format.get(), std::make_format_args(args...));
}

}  // namespace gradina

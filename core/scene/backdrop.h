#pragma once

#include <cstdint>

namespace gradina {

// In a view's photo, the alpha of a pixel that a mask marks as not the subject. Such a pixel is black, and training
// uses it as it does any other.
constexpr std::uint8_t backdrop_alpha = 254;

}  // namespace gradina

#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace gradina {

// The alpha of a black pixel that is known not to show the subject.
constexpr std::uint8_t backdrop_alpha = 128;

// sRGB. In a view's photo, alpha is 0 where the pixel must be ignored, `backdrop_alpha`, or else 255.
struct Rgba {
    std::uint8_t r = 0, g = 0, b = 0, a = 255;

    friend bool operator==(const Rgba&, const Rgba&) = default;
};

// Rows from the top, with no padding.
struct Image {
    int width = 0;
    int height = 0;
    std::vector<Rgba> pixels;

    Image() = default;
    Image(int columns, int rows) : width(columns), height(rows), pixels(static_cast<std::size_t>(columns) * rows) {}

    Rgba& at(int x, int y) { return pixels[static_cast<std::size_t>(y) * width + x]; }
    [[nodiscard]] const Rgba& at(int x, int y) const { return pixels[static_cast<std::size_t>(y) * width + x]; }
};

}  // namespace gradina

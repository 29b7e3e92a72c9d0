// Pictures as OpenCV holds them, for import and solve: 8 bits a channel, in blue, green, red order.
#pragma once

#include <filesystem>

#include "core/scene/image.h"

namespace cv {
class Mat;
}

namespace gradina {

// Read a picture that Gradina wrote. They throw an Error if it is missing or damaged.
cv::Mat read_colour(const std::filesystem::path& path);
cv::Mat read_grey(const std::filesystem::path& path);

// A ".jpg" keeps full chroma and is within about a grey level of the pixels; any other name gives a PNG. Atomic.
void write_pixels(const std::filesystem::path& path, const cv::Mat& pixels);

// The pixels themselves if they fit already.
cv::Mat shrunk(const cv::Mat& pixels, int longest_side);

// Undoes an EXIF orientation; values outside 2 to 8 change nothing.
cv::Mat upright(const cv::Mat& pixels, int orientation);

// The root mean square of the Laplacian. It compares only pictures of one size that show much the same.
double sharpness_of(const cv::Mat& grey);

// `alpha` may be empty, for an opaque image.
Image to_image(const cv::Mat& colour, const cv::Mat& alpha);

}  // namespace gradina

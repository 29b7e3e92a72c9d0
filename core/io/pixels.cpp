#include "core/io/pixels.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/io/photo.h"
#include "core/io/picture.h"
#include "core/io/pixel_limit.h"

namespace gradina {

namespace fs = std::filesystem;

namespace {

cv::Mat read_pixels(const fs::path& path, int flags) {
    std::string bytes = read_file(path);
    const PixelLimit limit(path);
    cv::Mat pixels;
    if (!bytes.empty()) pixels = cv::imdecode(cv::Mat(1, static_cast<int>(bytes.size()), CV_8U, bytes.data()), flags);
    if (pixels.empty()) throw Error("\"{}\" is damaged: delete its folder to have it made again.", path.string());
    return pixels;
}

}  // namespace

cv::Mat read_colour(const fs::path& path) { return read_pixels(path, cv::IMREAD_COLOR); }

cv::Mat read_grey(const fs::path& path) { return read_pixels(path, cv::IMREAD_GRAYSCALE); }

void write_pixels(const fs::path& path, const cv::Mat& pixels) {
    std::vector<uchar> bytes;
    if (path.extension() == ".jpg") {
        cv::imencode(
            ".jpg", pixels, bytes,
            {cv::IMWRITE_JPEG_QUALITY, 98, cv::IMWRITE_JPEG_SAMPLING_FACTOR, cv::IMWRITE_JPEG_SAMPLING_FACTOR_444});
    } else {
        cv::imencode(".png", pixels, bytes);
    }
    write_atomically(path, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

cv::Mat shrunk(const cv::Mat& pixels, int longest_side) {
    const double scale = static_cast<double>(longest_side) / std::max(pixels.cols, pixels.rows);
    if (scale >= 1) return pixels;
    const cv::Size size(std::max(1, cvRound(pixels.cols * scale)), std::max(1, cvRound(pixels.rows * scale)));
    cv::Mat result;
    cv::resize(pixels, result, size, 0, 0, cv::INTER_AREA);
    return result;
}

cv::Mat upright(const cv::Mat& pixels, int orientation) {
    if (orientation < 2 || orientation > 8 || pixels.empty()) return pixels;
    cv::Mat turned = orientation > 4 ? cv::Mat(pixels.t()) : pixels;
    if (orientation == 5) return turned;
    constexpr std::array<int, 3> flip_codes{1, -1, 0};  // left to right, both ways, top to bottom
    cv::Mat result;
    cv::flip(turned, result, flip_codes[(orientation - 2) % 4]);
    return result;
}

double sharpness_of(const cv::Mat& grey) {
    cv::Mat laplacian;
    cv::Laplacian(grey, laplacian, CV_16S);
    return cv::norm(laplacian) / std::sqrt(grey.total());
}

Image to_image(const cv::Mat& colour, const cv::Mat& alpha) {
    Image image(colour.cols, colour.rows);
    cv::Mat rgba(colour.size(), CV_8UC4, image.pixels.data());
    cv::cvtColor(colour, rgba, cv::COLOR_BGR2RGBA);
    if (!alpha.empty()) cv::insertChannel(alpha, rgba, 3);
    return image;
}

Image read_image(const fs::path& path, int longest_side) {
    const Photo photo = read_photo(path);
    const auto prepare = [&](const cv::Mat& pixels) {
        return upright(shrunk(pixels, longest_side), photo.orientation);
    };
    return to_image(prepare(photo.colour), prepare(photo.alpha));
}

void write_image(const fs::path& path, const Image& image) {
    cv::Mat bgra;
    cv::cvtColor(cv::Mat(image.height, image.width, CV_8UC4, const_cast<Rgba*>(image.pixels.data())), bgra,
                 cv::COLOR_RGBA2BGRA);
    write_pixels(path, bgra);
}

}  // namespace gradina

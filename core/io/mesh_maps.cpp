#include <opencv2/imgcodecs.hpp>

#include "core/base/thread_pool.h"
#include "core/io/mesh_writers.h"

namespace gradina {
namespace {

std::string encode(const Image& image, std::string_view extension, bool invert_green) {
    cv::Mat_<cv::Vec3b> bgr(image.height, image.width);
    std::ranges::transform(image.pixels, bgr[0], [&](const Rgba& pixel) {
        return cv::Vec3b(pixel.b, invert_green ? 255 - pixel.g : pixel.g, pixel.r);
    });
    const std::vector<int> jpeg{cv::IMWRITE_JPEG_QUALITY, 95, cv::IMWRITE_JPEG_SAMPLING_FACTOR,
                                cv::IMWRITE_JPEG_SAMPLING_FACTOR_444};
    std::vector<std::uint8_t> bytes;
    cv::imencode("." + std::string(extension), bgr, bytes, extension == "jpg" ? jpeg : std::vector<int>{});
    return {bytes.begin(), bytes.end()};
}

}  // namespace

std::vector<MapFile> encode_maps(const Model& model, const Placement& placement) {
    if (!model.textured()) return {};
    std::vector<MapFile> files{{"colour", "jpg"}, {"normal", "png"}, {"occlusion", "jpg"}};
    const std::array images{&model.colour, &model.normal, &model.occlusion};
    parallel_for(3, [&](int i) {
        files[i].bytes = encode(*images[i], files[i].extension, placement.green_down && images[i] == &model.normal);
    });
    return files;
}

}  // namespace gradina

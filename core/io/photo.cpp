#include "core/io/photo.h"

#include <libheif/heif_cxx.h>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

extern "C" {
#include <libavcodec/exif.h>
}

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/format.h"
#include "core/io/pixel_limit.h"

namespace gradina {
namespace {

class Exif {
public:
    // `bytes` may begin with a container's own header.
    explicit Exif(std::string_view bytes) {
        const auto start = std::min(bytes.find({"II*\0", 4}), bytes.find({"MM\0*", 4}));
        if (start == std::string_view::npos) return;
        const auto* tiff = reinterpret_cast<const std::uint8_t*>(bytes.data() + start);
        av_exif_parse_buffer(nullptr, tiff, bytes.size() - start, &tags_, AV_EXIF_TIFF_HEADER);
    }
    Exif(const Exif&) = delete;
    Exif& operator=(const Exif&) = delete;
    ~Exif() { av_exif_free(&tags_); }

    double number(std::uint16_t tag) {
        const AVExifEntry* entry = find(tag);
        if (entry == nullptr) return 0;
        if (entry->type == AV_TIFF_RATIONAL) return entry->value.rat->den == 0 ? 0 : av_q2d(*entry->value.rat);
        return entry->type == AV_TIFF_SHORT || entry->type == AV_TIFF_LONG ? static_cast<double>(*entry->value.uint)
                                                                           : 0;
    }

    std::string text(std::uint16_t tag) {
        const AVExifEntry* entry = find(tag);
        return entry != nullptr && entry->type == AV_TIFF_STRING ? entry->value.str : "";
    }

private:
    const AVExifEntry* find(std::uint16_t tag) {
        AVExifEntry* entry = nullptr;
        const bool found = av_exif_get_entry(nullptr, &tags_, tag, AV_EXIF_FLAG_RECURSIVE, &entry) > 0;
        return found && entry->count > 0 ? entry : nullptr;
    }

    AVExifMetadata tags_{};
};

struct Decoded {
    cv::Mat pixels;
    std::vector<uchar> exif;
    bool turned = false;  // the decoder has applied the orientation
};

Decoded decode_heif(const std::string& bytes, const PixelLimit& limit) {
    heif::Context context;
    context.read_from_memory_without_copy(bytes.data(), bytes.size());
    heif::ImageHandle handle = context.get_primary_image_handle();
    limit.check(handle.get_width(), handle.get_height());
    heif::Image image = handle.decode_image(heif_colorspace_RGB, heif_chroma_interleaved_RGBA);
    int stride = 0;
    std::uint8_t* rgba = image.get_plane(heif_channel_interleaved, &stride);
    const cv::Size size(image.get_width(heif_channel_interleaved), image.get_height(heif_channel_interleaved));
    Decoded result{.turned = true};
    cv::cvtColor(cv::Mat(size, CV_8UC4, rgba, stride), result.pixels, cv::COLOR_RGBA2BGRA);
    for (const heif_item_id id : handle.get_list_of_metadata_block_IDs("Exif")) result.exif = handle.get_metadata(id);
    return result;
}

Decoded decode_with_opencv(std::string& bytes) {
    std::vector<int> types;
    std::vector<cv::Mat> blocks;
    const cv::Mat file(1, static_cast<int>(bytes.size()), CV_8U, bytes.data());
    Decoded result{.pixels = cv::imdecodeWithMetadata(file, types, blocks, cv::IMREAD_UNCHANGED)};
    for (std::size_t i = 0; i < types.size(); ++i) {
        if (types[i] == cv::IMAGE_METADATA_EXIF) result.exif.assign(blocks[i].datastart, blocks[i].dataend);
    }
    return result;
}

// Gives no pixels on failure.
Decoded decode(std::string& bytes, const PixelLimit& limit) {
    const auto* start = reinterpret_cast<const std::uint8_t*>(bytes.data());
    try {
        const bool is_heif = heif_check_filetype(start, static_cast<int>(bytes.size())) == heif_filetype_yes_supported;
        return is_heif ? decode_heif(bytes, limit) : decode_with_opencv(bytes);
    } catch (const heif::Error&) {
        return {};
    } catch (const cv::Exception&) {
        return {};
    }
}

void split_channels(cv::Mat pixels, Photo& photo) {
    if (pixels.depth() != CV_8U) pixels.convertTo(pixels, CV_8U, pixels.depth() == CV_16U ? 1 / 257.0 : 255.0);
    if (pixels.channels() % 2 == 0) {
        cv::extractChannel(pixels, photo.alpha, pixels.channels() - 1);
        if (cv::countNonZero(photo.alpha < 128) == 0) photo.alpha.release();
    }
    photo.colour.create(pixels.size(), CV_8UC3);
    const int next = pixels.channels() < 3 ? 0 : 1;
    cv::mixChannels(pixels, photo.colour, {0, 0, next, 1, 2 * next, 2});
}

}  // namespace

Photo read_photo(const std::filesystem::path& path) {
    std::string bytes = read_file(path);
    const PixelLimit limit(path);
    const Decoded decoded = decode(bytes, limit);
    if (decoded.pixels.empty()) throw Error("\"{}\" is damaged, or is not a picture.", path.string());

    constexpr std::uint16_t model = 0x110, orientation = 0x112, focal_length = 0x920A, focal_35mm = 0xA405;
    Exif exif({reinterpret_cast<const char*>(decoded.exif.data()), decoded.exif.size()});
    Photo photo{.orientation = decoded.turned ? 1 : static_cast<int>(std::min(exif.number(orientation), 9.0)),
                .focal_35mm = exif.number(focal_35mm),
                .optics = formatted("{} {} {}", exif.text(model), exif.number(focal_length), exif.number(focal_35mm))};
    split_channels(decoded.pixels, photo);
    return photo;
}

}  // namespace gradina

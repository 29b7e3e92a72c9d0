// Decodes a user's photo: JPEG, PNG, TIFF, WebP, BMP or HEIC, grey or colour, of 8 or 16 bits.
#pragma once

#include <filesystem>
#include <opencv2/core/mat.hpp>
#include <string>

namespace gradina {

struct Photo {
    cv::Mat colour;         // as stored: not yet turned by `orientation`
    cv::Mat alpha;          // empty if the photo is opaque
    int orientation = 1;    // EXIF's
    double focal_35mm = 0;  // the focal length that a full-frame camera would need, or 0 if unknown
    std::string optics;     // equal for photos from one camera at one zoom
};

// Throws an Error if the file is not a whole picture.
Photo read_photo(const std::filesystem::path& path);

}  // namespace gradina

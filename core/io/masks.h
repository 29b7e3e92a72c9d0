// Users' masks, brought to the grey levels that a capture stores (see capture.h).
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "core/io/capture.h"

namespace cv {
class Mat;
}

namespace gradina {

// The mask of "a.jpg" is "a.png" or "a.jpg.png", or the same in another picture format.
class MaskFolder {
public:
    // An empty path gives no masks. A folder that has none is an Error.
    explicit MaskFolder(const std::filesystem::path& folder);

    // Empty if there is none.
    [[nodiscard]] std::filesystem::path find(const std::string& photo_name) const;

private:
    std::map<std::string, std::filesystem::path> by_stem_;
};

// Black and white, at the size of `frame`, which is a photo that was turned by `orientation`. The file may be of
// another size, and drawn on the photo before or after the turn; an Error says so if its shape fits neither.
cv::Mat read_mask(const std::filesystem::path& path, const cv::Mat& frame, int orientation);

// Whether the white lies round the edge of the picture and the black in its middle.
bool is_inverted(const cv::Mat& white);

// Whether most of the picture's edge is black, as it is round a subject.
bool is_cut_out(const cv::Mat& white);

cv::Mat to_levels(const cv::Mat& white, MaskUse use);

}  // namespace gradina

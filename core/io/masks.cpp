#include "core/io/masks.h"

#include <opencv2/imgproc.hpp>

#include "core/base/error.h"
#include "core/io/photo.h"
#include "core/io/pixels.h"
#include "core/io/sources.h"

namespace gradina {

namespace fs = std::filesystem;

namespace {

cv::Rect inset(const cv::Mat& pixels, double share) {
    const cv::Point corner(cvFloor(pixels.cols * share), cvFloor(pixels.rows * share));
    return {corner, cv::Point(pixels.cols, pixels.rows) - corner};
}

double white_at_edge(const cv::Mat& white) {
    cv::Mat edge(white.size(), CV_8U, cv::Scalar(255));
    edge(inset(white, 0.05)) = 0;
    return cv::mean(white, edge)[0] / 255;
}

}  // namespace

MaskFolder::MaskFolder(const fs::path& folder) {
    if (folder.empty()) return;
    for (const fs::path& path : list_pictures(folder)) by_stem_.emplace(path.stem().string(), path);
    if (by_stem_.empty()) throw Error("There are no masks in \"{}\".", folder.string());
}

fs::path MaskFolder::find(const std::string& photo_name) const {
    const fs::path name = photo_name;
    for (const fs::path& stem : {name.filename(), name.stem()}) {
        if (const auto found = by_stem_.find(stem.string()); found != by_stem_.end()) return found->second;
    }
    return {};
}

cv::Mat read_mask(const fs::path& path, const cv::Mat& frame, int orientation) {
    const Photo file = read_photo(path);
    cv::Mat grey = file.alpha;
    if (grey.empty()) cv::cvtColor(file.colour, grey, cv::COLOR_BGR2GRAY);
    const cv::Mat white = grey > cv::norm(grey, cv::NORM_INF) / 2;  // some tools write 1 for white
    for (const int turn : {orientation, file.orientation}) {
        cv::Mat fitted = upright(white, turn);
        if (std::abs(fitted.size().aspectRatio() / frame.size().aspectRatio() - 1) > 0.02) continue;
        cv::resize(fitted, fitted, frame.size(), 0, 0, cv::INTER_LINEAR);
        return fitted > 127;
    }
    throw Error("The mask \"{}\" is {}x{} pixels, which is not the shape of its photo.", path.string(), grey.cols,
                grey.rows);
}

bool is_inverted(const cv::Mat& white) {
    const double edge = white_at_edge(white);
    return edge > 0.6 && cv::mean(white(inset(white, 0.35)))[0] / 255 < edge - 0.2;
}

bool is_cut_out(const cv::Mat& white) { return white_at_edge(white) < 0.5; }

cv::Mat to_levels(const cv::Mat& white, MaskUse use) {
    cv::Mat levels(white.size(), CV_8U, cv::Scalar(use == MaskUse::subject ? mask_backdrop : mask_kept));
    levels.setTo(use == MaskUse::subject ? mask_kept : mask_ignored, white);
    return levels;
}

}  // namespace gradina

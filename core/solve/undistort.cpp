#include "core/solve/undistort.h"

#include <opencv2/imgproc.hpp>

#include "core/io/capture.h"

namespace gradina {

Pinhole view_pinhole(const Lens& lens, double scale) {
    return lens.pinhole.resized(cvRound(lens.pinhole.width * scale), cvRound(lens.pinhole.height * scale));
}

Undistorter::Undistorter(const Lens& lens, double scale) {
    Lens scaled = lens;
    scaled.pinhole = view_pinhole(lens, scale);
    size_ = {scaled.pinhole.width, scaled.pinhole.height};
    if (!lens.distorts()) return;
    source_.create(size_, CV_32FC2);
    for (int y = 0; y < size_.height; ++y) {
        for (int x = 0; x < size_.width; ++x) {
            const Pixel pixel = scaled.project(scaled.pinhole.ray(x + 0.5, y + 0.5));
            source_.at<cv::Point2f>(y, x) = cv::Point2d(pixel.x - 0.5, pixel.y - 0.5);
        }
    }
}

ViewPixels Undistorter::operator()(const cv::Mat& colour, const cv::Mat& levels, const cv::Mat& shifts) const {
    ViewPixels view;
    cv::Mat mask(size_, CV_8U, cv::Scalar(mask_kept));
    cv::resize(colour, view.colour, size_, 0, 0, cv::INTER_AREA);
    if (!levels.empty()) cv::resize(levels, mask, size_, 0, 0, cv::INTER_NEAREST_EXACT);
    if (!source_.empty()) {
        const cv::Mat source = shifts.empty() ? source_ : cv::Mat(source_ + shifts);
        cv::remap(view.colour.clone(), view.colour, source, {}, cv::INTER_CUBIC, cv::BORDER_REPLICATE);
        cv::remap(mask.clone(), mask, source, {}, cv::INTER_NEAREST, cv::BORDER_CONSTANT, mask_ignored);
    }
    view.alpha = mask != mask_ignored;
    if (levels.empty()) return view;

    // Masks are seldom exact, so a band on both sides of the outline is ignored.
    const cv::Mat backdrop = mask == mask_backdrop;
    cv::Mat outline;
    cv::morphologyEx(backdrop, outline, cv::MORPH_GRADIENT, cv::getStructuringElement(cv::MORPH_ELLIPSE, {5, 5}));
    view.colour.setTo(0, backdrop & ~outline);
    view.alpha.setTo(backdrop_alpha, backdrop);
    view.alpha.setTo(0, outline);
    return view;
}

}  // namespace gradina

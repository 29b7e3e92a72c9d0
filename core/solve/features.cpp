#include "core/solve/features.h"

#include <map>
#include <numeric>
#include <opencv2/features2d.hpp>
#include <opencv2/imgproc.hpp>

#include "core/io/capture.h"
#include "core/io/pixels.h"

namespace gradina {
namespace {

Descriptor root_sift(const float* histogram) {
    const float sum = std::accumulate(histogram, histogram + Descriptor().size(), 1e-6F);
    Descriptor result;
    for (std::size_t i = 0; i < result.size(); ++i)
        result[i] = cv::saturate_cast<uchar>(512 * std::sqrt(histogram[i] / sum));
    return result;
}

// Keeps clear of the mask's edge, where a feature would describe the edge itself.
cv::Mat usable_part(const cv::Mat& levels, const cv::Size& size) {
    if (levels.empty()) return {};
    cv::Mat usable;
    cv::resize(levels == mask_kept, usable, size, 0, 0, cv::INTER_NEAREST);
    cv::erode(usable, usable, {}, {-1, -1}, 2);
    return usable;
}

}  // namespace

Features detect_features(const cv::Mat& colour, const cv::Mat& levels, const FeatureEffort& effort) {
    cv::ipp::setUseIPP(
        false);  // it asks for the CPU's make at every keypoint, which in a virtual machine doubles the time
    cv::Mat grey;
    cv::cvtColor(colour, grey, cv::COLOR_BGR2GRAY);
    grey = shrunk(
        grey, cvRound(std::max(grey.cols, grey.rows) * std::sqrt(effort.pixels / static_cast<double>(grey.total()))));
    const cv::Mat usable = usable_part(levels, grey.size());
    // The detector keeps its strongest features before it looks at the mask, so what is masked is made plain.
    if (!usable.empty()) {
        cv::Mat plain;
        cv::blur(grey, plain, {31, 31});
        cv::Mat near;
        cv::dilate(usable, near, {}, {-1, -1}, 6);
        plain.copyTo(grey, ~near);
    }

    constexpr double least_contrast = 0.01;  // a quarter of the usual, for plaster and painted walls
    std::vector<cv::KeyPoint> keypoints;
    cv::Mat histograms;
    cv::SIFT::create(effort.most_features, 3, least_contrast, 10, 1.6, CV_32F, true)
        ->detectAndCompute(grey, usable, keypoints, histograms);
    std::vector<int> order(keypoints.size());
    std::ranges::iota(order, 0);
    std::ranges::stable_sort(order, std::greater{}, [&](int i) { return keypoints[i].size; });

    Features features{.unit = static_cast<double>(colour.cols) / grey.cols};
    std::map<std::pair<float, float>, int> known;
    for (const int i : order) {
        const cv::Point2f& at = keypoints[i].pt;
        const auto [entry, is_new] = known.try_emplace({at.x, at.y}, features.pixels.size());
        if (is_new) {
            const Pixel pixel{(at.x + 0.5) * features.unit, (at.y + 0.5) * colour.rows / grey.rows};
            const auto& bgr = colour.at<cv::Vec3b>(static_cast<int>(pixel.y), static_cast<int>(pixel.x));
            features.pixels.push_back(pixel);
            features.colours.push_back({bgr[2], bgr[1], bgr[0]});
        }
        features.patches.push_back(
            {entry->second, keypoints[i].size, static_cast<float>(keypoints[i].angle * CV_PI / 180)});
        features.descriptors.push_back(root_sift(histograms.ptr<float>(i)));
    }
    return features;
}

}  // namespace gradina

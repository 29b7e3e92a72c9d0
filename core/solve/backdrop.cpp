#include "core/solve/backdrop.h"

#include <opencv2/imgproc.hpp>

#include "core/io/pixels.h"

namespace gradina {
namespace {

cv::Mat smoothed(const cv::Mat& colour) {
    cv::Mat result;
    cv::GaussianBlur(colour, result, {3, 3}, 0);
    return result;
}

// White where two smoothed pictures differ by no more than noise.
cv::Mat alike(const cv::Mat& a, const cv::Mat& b) {
    constexpr int noise = 12;  // grey levels, summed over the channels
    cv::Mat difference, sum;
    cv::absdiff(a, b, difference);
    cv::transform(difference, sum, cv::Matx13f(1, 1, 1));
    cv::blur(sum, sum, {3, 3});
    return sum <= noise;
}

// White where the picture would not be alike to itself if it moved a little.
cv::Mat textured(const cv::Mat& picture) {
    constexpr int shift = 3;
    cv::Mat padded;
    cv::copyMakeBorder(picture, padded, 0, shift, 0, shift, cv::BORDER_REFLECT);
    return ~(alike(picture, padded({{shift, 0}, picture.size()})) |
             alike(picture, padded({{0, shift}, picture.size()})));
}

double share_of(const cv::Mat& white) { return cv::mean(white)[0] / 255; }

// Drops the white patches that are tiny beside the largest.
cv::Mat without_specks(const cv::Mat& white) {
    cv::Mat_<int> labels;
    std::vector<int> areas(cv::connectedComponents(white, labels));
    for (const int label : labels) areas[label] += label > 0 ? 1 : 0;
    const int least = std::ranges::max(areas) / 200;
    cv::Mat_<uchar> result(white.size());
    std::transform(labels.begin(), labels.end(), result.begin(),
                   [&](int label) { return areas[label] > least ? 255 : 0; });
    return result;
}

}  // namespace

bool shows_turntable(const std::vector<cv::Mat>& samples, bool plain_counts) {
    const cv::Mat first = smoothed(shrunk(samples[0], 400));
    cv::Mat repeats = cv::Mat::zeros(first.size(), CV_8U);
    for (const cv::Mat& sample : samples) repeats += alike(first, smoothed(shrunk(sample, 400))) / 255;
    const cv::Mat still = repeats >= 0.8 * static_cast<double>(samples.size());
    const cv::Mat texture = textured(first);
    const double still_texture = share_of(still & texture);
    const bool has_backdrop = plain_counts
                                  ? share_of(still) > 0.1
                                  : still_texture > std::max(0.004, 0.05 * share_of(texture)) && share_of(still) > 0.15;
    return has_backdrop && share_of(~still) > 0.01;
}

Backdrop::Backdrop(const std::vector<cv::Mat>& samples) {
    std::vector<cv::Mat> smooth, repeats;
    for (const cv::Mat& sample : samples) {
        smooth.push_back(smoothed(sample));
        repeats.emplace_back(cv::Mat::zeros(sample.size(), CV_8U));
    }
    for (std::size_t a = 0; a < smooth.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            cv::Mat same = alike(smooth[a], smooth[b]);
            cv::erode(same, same, {});
            for (const std::size_t i : {a, b}) cv::add(repeats[i], 1, repeats[i], same);
        }
    }
    plate_ = smooth[0].clone();
    cv::Mat most = repeats[0];
    for (std::size_t i = 1; i < smooth.size(); ++i) {
        smooth[i].copyTo(plate_, repeats[i] > most);
        most = cv::max(most, repeats[i]);
    }
    known_ = most >= std::max(2, static_cast<int>(samples.size()) / 5);
    certain_ = textured(plate_) & (most >= 0.5 * static_cast<double>(samples.size()));
    cv::rectangle(certain_, {{}, certain_.size()}, 255);
}

cv::Mat Backdrop::shown_in(const cv::Mat& colour) const {
    cv::Mat shown = alike(smoothed(colour), plate_) & known_;
    // Specks of noise go first, then the slivers of subject that match the backdrop by chance.
    cv::medianBlur(shown, shown, 5);
    cv::morphologyEx(shown, shown, cv::MORPH_OPEN, cv::getStructuringElement(cv::MORPH_ELLIPSE, {7, 7}));

    // A patch that is plain all over and lies inside the picture may be a plain part of the subject.
    cv::Mat_<int> labels;
    std::vector<int> evidence(cv::connectedComponents(shown, labels, 4));
    auto is_certain = certain_.begin<uchar>();
    for (const int label : labels) evidence[label] += *is_certain++ != 0 ? 1 : 0;
    auto pixel = shown.begin<uchar>();
    for (const int label : labels) *pixel++ = label > 0 && evidence[label] >= 100 ? 255 : 0;
    return ~without_specks(~shown);
}

}  // namespace gradina

#include "core/solve/footage.h"

#include <opencv2/core.hpp>

#include "core/io/pixels.h"
#include "core/solve/backdrop.h"

namespace gradina {

cv::Mat Footage::colour(int index) const { return read_colour(capture.photo_path(chosen[index])); }

cv::Mat Footage::grey(int index) const { return read_grey(capture.photo_path(chosen[index])); }

cv::Mat Footage::levels(int index, const cv::Mat& colour) const {
    cv::Mat result = frame(index).masked ? read_grey(capture.mask_path(chosen[index])) : cv::Mat();
    if (backdrops.empty() || !backdrops[frame(index).lens]) return result;
    if (result.empty()) result = cv::Mat(colour.size(), CV_8U, cv::Scalar(mask_kept));
    return result.setTo(mask_backdrop, backdrops[frame(index).lens]->shown_in(colour));
}

bool Footage::find_backdrops(bool certain) {
    constexpr std::size_t most_samples = 16;
    backdrops.assign(capture.lenses.size(), nullptr);
    std::vector<std::vector<int>> by_lens(capture.lenses.size());
    for (int i = 0; i < size(); ++i) by_lens[frame(i).lens].push_back(i);
    for (std::size_t lens = 0; lens < by_lens.size(); ++lens) {
        const std::size_t count = std::min(most_samples, by_lens[lens].size());
        if (count < 6) continue;
        std::vector<cv::Mat> samples(count);
        for (std::size_t i = 0; i < count; ++i) samples[i] = colour(by_lens[lens][i * by_lens[lens].size() / count]);
        if (shows_turntable(samples, certain)) backdrops[lens] = std::make_shared<Backdrop>(samples);
    }
    return std::ranges::any_of(backdrops, [](const auto& backdrop) { return backdrop != nullptr; });
}

}  // namespace gradina

#include "core/io/frame_choice.h"

#include <cmath>
#include <span>

#include "core/base/error.h"
#include "core/io/capture.h"
#include "core/math/statistics.h"

namespace gradina {
namespace {

constexpr double least_spacing = 0.004;  // closer frames add nothing
constexpr double widest_spacing = 0.12;  // farther ones match poorly
constexpr int usual_frames = 80;
constexpr int most_frames = 300;

// The ends of `count` runs of moments that travel equally far. One step counts for only part of a run where frames
// allow, so that a fast stretch still has a choice of frames and does not starve the slow ones.
std::vector<std::size_t> divide(const std::vector<Moment>& moments, int count) {
    std::vector<double> steps(moments.size());
    for (std::size_t i = 1; i < moments.size(); ++i) steps[i] = moments[i].travel - moments[i - 1].travel;
    const double longest = std::clamp(1.15 * count / static_cast<double>(moments.size()), 0.6, 1.0);
    double spacing = moments.back().travel / count;
    for (int round = 0; round < 20; ++round) {
        double total = 0;
        for (const double step : steps) total += std::min(step, longest * spacing);
        spacing = std::max(total / count, least_spacing / 4);
    }
    std::vector<std::size_t> ends;
    double travel = 0;
    for (std::size_t i = 1; i < moments.size() && std::ssize(ends) + 1 < count; ++i) {
        travel += std::min(steps[i], longest * spacing);
        if (travel >= spacing * (static_cast<double>(ends.size()) + 0.999)) ends.push_back(i);
    }
    ends.push_back(moments.size());
    return ends;
}

// Against both sides, so that the edge of a soft stretch does not count as blurred.
bool is_blurred(std::span<const Moment> moments, std::size_t index) {
    constexpr std::size_t reach = 2;
    const auto is_sharper = [&](const Moment& other) { return 0.7 * other.sharpness > moments[index].sharpness; };
    return std::ranges::any_of(moments.first(index).last(std::min(index, reach)), is_sharper) &&
           std::ranges::any_of(moments.subspan(index, std::min(moments.size() - index, reach + 1)), is_sharper);
}

std::vector<ChosenFrame> with_relative_sharpness(std::vector<ChosenFrame> frames, const std::vector<Moment>& moments) {
    const double typical = std::max(median(measured(moments, &Moment::sharpness)), 1e-6);
    for (ChosenFrame& frame : frames) frame.moment.sharpness /= typical;
    return frames;
}

}  // namespace

int frames_for_travel(double travel) {
    const double wanted = std::clamp<double>(travel / widest_spacing, usual_frames, most_frames);
    return 1 + static_cast<int>(std::min(wanted - 1, travel / least_spacing));
}

std::vector<ChosenFrame> choose_frames(const std::vector<Moment>& moments, int count) {
    std::vector<ChosenFrame> frames;
    auto begin = moments.begin();
    for (const std::size_t stop : divide(moments, count)) {
        const auto end = moments.begin() + static_cast<std::ptrdiff_t>(stop);
        const auto best = std::ranges::max_element(begin, end, {}, &Moment::sharpness);
        frames.push_back({*best, is_blurred(moments, best - moments.begin())});
        begin = end;
    }
    return with_relative_sharpness(std::move(frames), moments);
}

std::vector<ChosenFrame> every_nth_frame(const std::vector<Moment>& moments, int stride) {
    std::vector<ChosenFrame> frames;
    for (const Moment& moment : moments) {
        if ((moment.index - moments.front().index) % stride == 0) frames.push_back({moment});
    }
    if (frames.size() > most_capture_frames)
        throw Error("A stride of {} gives {} frames, and at most {} can be used.", stride, frames.size(),
                    most_capture_frames);
    return with_relative_sharpness(std::move(frames), moments);
}

std::vector<std::pair<double, double>> soft_stretches(const std::vector<ChosenFrame>& frames) {
    const auto is_soft = [](const ChosenFrame& frame) { return frame.moment.sharpness < 0.5; };
    std::vector<std::pair<double, double>> stretches;
    for (auto end = frames.begin(); end != frames.end();) {
        const auto begin = std::find_if(end, frames.end(), is_soft);
        end = std::find_if_not(begin, frames.end(), is_soft);
        if (end - begin >= 3) stretches.emplace_back(begin->moment.seconds, (end - 1)->moment.seconds);
    }
    return stretches;
}

}  // namespace gradina

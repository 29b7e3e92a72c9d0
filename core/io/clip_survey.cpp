#include "core/io/clip_survey.h"

#include <opencv2/calib3d.hpp>
#include <opencv2/features2d.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/video/tracking.hpp>
#include <optional>

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/io/pixels.h"
#include "core/io/video.h"
#include "core/math/statistics.h"

namespace gradina {
namespace {

using Points = std::vector<cv::Point2f>;

// Tracks corners from an anchor frame. Travel is measured from there, not summed frame by frame, so that the tremor
// of a hand at rest adds up to nothing.
class Odometer {
public:
    double travel_to(const cv::Mat& grey) {
        if (anchor_.size() == grey.size()) {
            const double step = step_to(grey) / std::hypot(grey.cols, grey.rows);
            travel_ = std::max(travel_, travel_at_anchor_ + step);
            if (step < anchor_spacing && corners_.size() >= least_tracks) return travel_;
        }
        anchor_ = grey;
        travel_at_anchor_ = travel_;
        cv::goodFeaturesToTrack(grey, corners_, 150, 0.003, std::max(grey.cols, grey.rows) / 24.0);
        return travel_;
    }

private:
    static constexpr double anchor_spacing = 0.015;
    static constexpr std::size_t least_tracks = 8;

    // In pixels. High quantiles notice a subject that turns before a still backdrop.
    [[nodiscard]] double step_to(const cv::Mat& grey) const {
        if (corners_.size() < least_tracks) return 0;
        const auto [from, to] = track_to(grey);
        if (from.size() < std::max(least_tracks, corners_.size() / 5))
            return 3 * anchor_spacing * std::hypot(grey.cols, grey.rows);
        Points unmoved = from;
        const cv::Mat pan = cv::findHomography(from, to, cv::RANSAC, 1, cv::noArray(), 50);
        if (!pan.empty()) cv::perspectiveTransform(from, unmoved, pan);
        std::vector<double> motion, parallax;
        for (std::size_t i = 0; i < from.size(); ++i) {
            motion.push_back(cv::norm(to[i] - from[i]));
            parallax.push_back(cv::norm(to[i] - unmoved[i]));
        }
        return quantile(parallax, 0.9) + 0.3 * quantile(motion, 0.9);
    }

    // The corners that track there and back again, and where they go.
    [[nodiscard]] std::pair<Points, Points> track_to(const cv::Mat& grey) const {
        const cv::Size window(13, 13);
        const cv::TermCriteria enough(cv::TermCriteria::COUNT | cv::TermCriteria::EPS, 10, 0.05);
        Points there, back;
        std::vector<uchar> went, returned;
        cv::calcOpticalFlowPyrLK(anchor_, grey, corners_, there, went, cv::noArray(), window, 3, enough);
        cv::calcOpticalFlowPyrLK(grey, anchor_, there, back, returned, cv::noArray(), window, 3, enough);
        std::pair<Points, Points> tracks;
        for (std::size_t i = 0; i < corners_.size(); ++i) {
            if (went[i] == 0 || returned[i] == 0 || cv::norm(back[i] - corners_[i]) > 0.7) continue;
            tracks.first.push_back(corners_[i]);
            tracks.second.push_back(there[i]);
        }
        return tracks;
    }

    cv::Mat anchor_;
    Points corners_;
    double travel_at_anchor_ = 0;
    double travel_ = 0;
};

}  // namespace

ClipSurvey survey_clip(const std::filesystem::path& path, double from_seconds, double to_seconds,
                       const Progress& progress) {
    constexpr int measuring_side = 640;
    Video video(path);
    const double end = std::min(to_seconds, video.duration());
    ClipSurvey survey;
    Odometer odometer;
    std::optional<std::pair<double, double>> lost;
    const auto lose = [&](double from, double to) { lost = {lost ? lost->first : from, to}; };
    double reached = 0;
    double longest_gap = 0.1;  // a clip of variable rate may rest on its last frame
    for (int index = 0; video.next(); ++index) {
        longest_gap = std::max(longest_gap, video.seconds() - reached);
        reached = video.seconds();
        progress.advance(reached / std::max(end, 1e-3), "Choosing frames");
        if (reached > to_seconds) break;
        if (reached < from_seconds) continue;
        if (video.damaged()) {
            lose(reached, reached);
            continue;
        }
        const cv::Mat grey = video.grey(measuring_side);
        survey.moments.push_back(
            {index, video.stamp(), reached, sharpness_of(grey), odometer.travel_to(shrunk(grey, measuring_side / 2))});
    }
    if (survey.moments.empty())
        throw Error("\"{}\" has no frame that can be decoded in the chosen range.", path.string());
    if (reached + 3 * longest_gap < end) lose(reached, end);
    if (lost) {
        survey.notes.push_back(
            formatted("\"{}\" is damaged or cut off from {:.1f} s to {:.1f} s; its good frames are used.",
                      path.filename().string(), lost->first, lost->second));
    }
    return survey;
}

}  // namespace gradina

#include "core/solve/matching.h"

#include <atomic>
#include <map>
#include <opencv2/calib3d.hpp>
#include <set>

#include "core/base/thread_pool.h"
#include "core/solve/likely_matches.h"
#include "core/solve/likeness.h"

namespace gradina {
namespace {

constexpr std::size_t least_matches = 18;

// In the detector's pixels, so that one threshold suits every frame size.
std::array<std::vector<cv::Point2f>, 2> positions(const std::vector<Features>& features, const FramePair& pair) {
    const auto position = [](const Features& in, int i) {
        return cv::Point2d(in.pixels[i].x, in.pixels[i].y) / in.unit;
    };
    std::array<std::vector<cv::Point2f>, 2> result;
    for (const auto& [in_a, in_b] : pair.matches) {
        result[0].push_back(position(features[pair.a], in_a));
        result[1].push_back(position(features[pair.b], in_b));
    }
    return result;
}

// No matches if too few agree.
FramePair match_pair(const std::vector<Features>& features, int a, int b, const FindNearest& find) {
    if (std::min(features[a].pixels.size(), features[b].pixels.size()) < least_matches) return {a, b};
    const FramePair likely{a, b, likely_matches(features[a], features[b], find)};
    if (likely.matches.size() < least_matches) return {a, b};
    const auto [from, to] = positions(features, likely);
    std::vector<uchar> agrees;
    try {
        if (cv::findFundamentalMat(from, to, cv::USAC_PROSAC, 1.5, 0.999, 800, agrees).empty()) return {a, b};
    } catch (const cv::Exception&) {
        return {a, b};  // USAC asserts when a degenerate pair leaves it no model
    }
    FramePair pair{a, b};
    for (std::size_t i = 0; i < agrees.size(); ++i) {
        (agrees[i] != 0 ? pair.matches : pair.rejected).push_back(likely.matches[i]);
    }
    // Few matches, and most of them wrong, are the mark of two sides that only look alike.
    const std::size_t needed = std::clamp<std::size_t>(likely.matches.size() / 2, least_matches, 100);
    return pair.matches.size() < needed ? FramePair{a, b} : pair;
}

class MatchGraph {
public:
    explicit MatchGraph(const std::vector<Features>& features) : features_(features), neighbours_(features.size()) {}

    // False if the pair is not a new one.
    bool propose(int a, int b) {
        if (a == b || b >= std::ssize(features_) || !tried_.emplace(std::minmax(a, b)).second) return false;
        waiting_.push_back({std::min(a, b), std::max(a, b)});
        return true;
    }

    void propose_partners_of_partners(int frame, int partners) {
        std::map<int, double> scores;
        for (const auto& [partner, shared] : neighbours_[frame]) {
            for (const auto& [other, also_shared] : neighbours_[partner])
                scores[other] += std::min(shared, also_shared);
        }
        int wanted = partners - static_cast<int>(neighbours_[frame].size());
        for (const int other : best_first(scores)) {
            if (wanted > 0 && propose(frame, other)) --wanted;
        }
    }

    void match_proposed(const FindNearest& find, const Progress& progress) {
        std::atomic<int> done = 0;
        parallel_for(static_cast<int>(waiting_.size()), [&](int i) {
            waiting_[i] = match_pair(features_, waiting_[i].a, waiting_[i].b, find);
            progress.advance(++done / static_cast<double>(waiting_.size()), "Matching frames");
        });
        for (FramePair& pair : std::exchange(waiting_, {})) {
            if (pair.matches.empty()) continue;
            neighbours_[pair.a][pair.b] = neighbours_[pair.b][pair.a] = static_cast<double>(pair.matches.size());
            matched_.push_back(std::move(pair));
        }
    }

    std::vector<FramePair> take_pairs() {
        std::ranges::stable_sort(matched_, std::greater{}, [](const FramePair& pair) { return pair.matches.size(); });
        return std::move(matched_);
    }

private:
    const std::vector<Features>& features_;
    std::vector<std::map<int, double>> neighbours_;
    std::set<std::pair<int, int>> tried_;
    std::vector<FramePair> waiting_;
    std::vector<FramePair> matched_;
};

}  // namespace

std::vector<FramePair> match_frames(const std::vector<Features>& features, int partners, const FindNearest& find,
                                    const Progress& progress) {
    const auto count = static_cast<int>(features.size());
    const std::vector<std::vector<int>> alike = rank_by_likeness(features, progress.part(0, 0.15));
    MatchGraph graph(features);
    for (int frame = 0; frame < count; ++frame) {
        for (const int step : {1, 2}) graph.propose(frame, frame + step);
        // A video's neighbours fill the top of the list, so the best frame from elsewhere is added: it closes loops.
        int near = partners;
        int distant = 1;
        for (const int other : alike[frame]) {
            if (near-- > 0 || (std::abs(other - frame) > 2 * partners && distant-- > 0)) graph.propose(frame, other);
        }
    }
    graph.match_proposed(find, progress.part(0.15, 0.8));
    for (const double start : {0.8, 0.9}) {
        for (int frame = 0; frame < count; ++frame) graph.propose_partners_of_partners(frame, partners);
        graph.match_proposed(find, progress.part(start, start + 0.1));
    }
    return graph.take_pairs();
}

bool lacks_parallax(const std::vector<Features>& features, const FramePair& pair) {
    const auto [from, to] = positions(features, pair);
    std::vector<uchar> agrees;
    cv::findHomography(from, to, cv::RANSAC, 1.5, agrees, 200);
    return static_cast<double>(std::ranges::count(agrees, 1)) > 0.93 * static_cast<double>(from.size());
}

}  // namespace gradina

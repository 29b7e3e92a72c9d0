#include "core/solve/likeness.h"

#include <atomic>
#include <opencv2/flann.hpp>

#include "core/base/thread_pool.h"

namespace gradina {

std::vector<std::vector<int>> rank_by_likeness(const std::vector<Features>& features, const Progress& progress) {
    constexpr int voters = 400;  // the largest features, which best survive a change of view
    constexpr int neighbours = 8;
    cv::Mat all;
    std::vector<int> frame_of;
    std::vector<int> starts{0};
    for (int frame = 0; frame < std::ssize(features); ++frame) {
        const std::vector<Descriptor>& descriptors = features[frame].descriptors;
        for (int i = 0; i < std::min<int>(voters, std::ssize(descriptors)); ++i) {
            all.push_back(cv::Mat(descriptors[i]).reshape(1, 1));
            frame_of.push_back(frame);
        }
        starts.push_back(all.rows);
    }
    std::vector<std::vector<int>> ranks(features.size());
    if (all.rows <= neighbours) return ranks;
    all.convertTo(all, CV_32F);
    cv::setRNGSeed(1);
    cv::flann::Index index(all, cv::flann::KDTreeIndexParams(2));

    std::atomic<int> done = 0;
    parallel_for(static_cast<int>(features.size()), [&](int frame) {
        if (starts[frame] == starts[frame + 1]) return;
        cv::Mat found, distances;
        index.knnSearch(all.rowRange(starts[frame], starts[frame + 1]), found, distances, neighbours,
                        cv::flann::SearchParams(64));
        // A vote counts by how far the neighbour stands out from the last one, which stands for chance.
        std::map<int, double> votes;
        for (int row = 0; row < found.rows; ++row) {
            for (int k = 0; k + 1 < neighbours; ++k) {
                const int other = frame_of[found.at<int>(row, k)];
                const double lead = 1 - distances.at<float>(row, k) / (distances.at<float>(row, neighbours - 1) + 1);
                if (other != frame) votes[other] += lead * lead;
            }
        }
        ranks[frame] = best_first(votes);
        progress.advance(++done / static_cast<double>(features.size()), "Finding overlaps");
    });
    return ranks;
}

std::vector<int> best_first(const std::map<int, double>& scores) {
    std::vector<int> keys;
    keys.reserve(scores.size());
    for (const auto& [key, score] : scores) keys.push_back(key);
    std::ranges::stable_sort(keys, std::greater{}, [&](int key) { return scores.at(key); });
    return keys;
}

}  // namespace gradina

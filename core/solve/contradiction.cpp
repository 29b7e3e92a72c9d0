#include "core/solve/contradiction.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>
#include <span>

namespace gradina {
namespace {

// A label for each frame; frames with one label are joined.
class Partition {
public:
    explicit Partition(std::size_t size) : labels_(size) { std::iota(labels_.begin(), labels_.end(), 0); }

    // One of the frames that this one is joined with.
    [[nodiscard]] int label(int frame) const { return labels_[frame]; }

    // False if they were joined already.
    bool join(int a, int b) {
        const int kept = labels_[a];
        const int lost = labels_[b];
        if (kept != lost) std::ranges::replace(labels_, lost, kept);
        return kept != lost;
    }

    [[nodiscard]] std::vector<bool> in_largest() const {
        std::vector<int> sizes(labels_.size());
        for (const int label : labels_) ++sizes[label];
        const auto largest = std::ranges::max_element(sizes) - sizes.begin();
        std::vector<bool> result(labels_.size());
        for (std::size_t i = 0; i < labels_.size(); ++i) result[i] = labels_[i] == largest;
        return result;
    }

private:
    std::vector<int> labels_;
};

bool is_placed(const Bundle& bundle, const FramePair& pair) {
    return bundle.shots[pair.a].camera_from_world && bundle.shots[pair.b].camera_from_world;
}

// Whether a match of the pair lies on the epipolar line of its cameras, to within the detector's pixels given.
bool fits(const Bundle& bundle, const Evidence& evidence, const FramePair& pair, const std::pair<int, int>& match,
          double tolerance) {
    return bundle.epipolar_error({pair.a, evidence.features[pair.a].pixels[match.first]},
                                 {pair.b, evidence.features[pair.b].pixels[match.second]}) < tolerance * evidence.unit;
}

// Loosely: a loop that has not quite closed is off by a few pixels, and the wrong side by hundreds.
bool agrees(const Bundle& bundle, const Evidence& evidence, const FramePair& pair) {
    return 2 * std::ranges::count_if(pair.matches,
                                     [&](const auto& match) { return fits(bundle, evidence, pair, match, 15); }) >
           std::ssize(pair.matches);
}

}  // namespace

// The pairs come best first, so those that join anything form a maximum spanning tree.
void drop_contradicted(Bundle& bundle, const Evidence& evidence) {
    Partition linked(bundle.shots.size());
    Partition trusted(bundle.shots.size());
    for (const FramePair& pair : evidence.pairs) {
        if (is_placed(bundle, pair) && linked.join(pair.a, pair.b) && agrees(bundle, evidence, pair))
            trusted.join(pair.a, pair.b);
    }

    // That best match may itself be the false one, so groups also join if more matches between them agree than do not.
    std::map<std::pair<int, int>, std::ptrdiff_t> votes;
    for (const FramePair& pair : evidence.pairs) {
        if (!is_placed(bundle, pair) || trusted.label(pair.a) == trusted.label(pair.b)) continue;
        votes[std::minmax({trusted.label(pair.a), trusted.label(pair.b)})] +=
            std::ssize(pair.matches) * (agrees(bundle, evidence, pair) ? 1 : -1);
    }
    for (const auto& [groups, vote] : votes) {
        if (vote > 0) trusted.join(groups.first, groups.second);
    }
    const std::vector<bool> kept = trusted.in_largest();
    for (std::size_t i = 0; i < kept.size(); ++i) {
        if (!kept[i]) bundle.shots[i].camera_from_world.reset();
    }
    bundle.points.clear();
}

double stillness_of_subject(const Bundle& bundle, const Evidence& evidence) {
    double central = 0;
    double fitting = 0;
    for (const FramePair& pair : evidence.pairs | std::views::take(2 * bundle.shots.size())) {
        if (!is_placed(bundle, pair)) continue;
        const Pinhole& lens = bundle.lenses[bundle.shots[pair.a].lens].pinhole;
        for (const auto& match : std::array{std::span(pair.matches), std::span(pair.rejected)} | std::views::join) {
            const Pixel& pixel = evidence.features[pair.a].pixels[match.first];
            if (std::hypot(pixel.x - lens.cx, pixel.y - lens.cy) > 0.25 * std::min(lens.width, lens.height)) continue;
            central += 1;
            fitting += fits(bundle, evidence, pair, match, 3) ? 1 : 0;
        }
    }
    return central < 200 ? 1 : fitting / central;
}

}  // namespace gradina

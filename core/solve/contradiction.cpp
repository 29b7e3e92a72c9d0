#include "core/solve/contradiction.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <span>

#include "core/math/groups.h"

namespace gradina {
namespace {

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
    Groups linked(bundle.shots.size());
    Groups trusted(bundle.shots.size());
    for (const FramePair& pair : evidence.pairs) {
        if (is_placed(bundle, pair) && linked.join(pair.a, pair.b) && agrees(bundle, evidence, pair))
            trusted.join(pair.a, pair.b);
    }

    // That best match may itself be the false one, so groups also join if more matches between them agree than do not.
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::ptrdiff_t> votes;
    for (const FramePair& pair : evidence.pairs) {
        if (!is_placed(bundle, pair) || trusted.find(pair.a) == trusted.find(pair.b)) continue;
        votes[std::minmax({trusted.find(pair.a), trusted.find(pair.b)})] +=
            std::ssize(pair.matches) * (agrees(bundle, evidence, pair) ? 1 : -1);
    }
    for (const auto& [groups, vote] : votes) {
        if (vote > 0) trusted.join(groups.first, groups.second);
    }
    std::vector<int> sizes(bundle.shots.size());
    for (std::uint32_t frame = 0; frame < sizes.size(); ++frame) ++sizes[trusted.find(frame)];
    const auto largest = std::ranges::max_element(sizes) - sizes.begin();
    for (std::uint32_t frame = 0; frame < sizes.size(); ++frame) {
        if (trusted.find(frame) != largest) bundle.shots[frame].camera_from_world.reset();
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

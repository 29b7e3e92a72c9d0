#include "core/solve/tracks.h"

#include <algorithm>
#include <map>

namespace gradina {
namespace {

struct Member {
    int frame = 0;
    int position = 0;

    friend auto operator<=>(const Member&, const Member&) = default;
};

class TrackGroups {
public:
    explicit TrackGroups(const std::vector<Features>& features) {
        for (const Features& frame : features) group_of_.emplace_back(frame.pixels.size(), -1);
    }

    void join(const Member& a, const Member& b) {
        const int kept = group(a);
        const int emptied = group(b);
        if (kept == emptied) return;
        std::vector<Member> both;
        std::ranges::merge(groups_[kept], groups_[emptied], std::back_inserter(both));
        if (std::ranges::adjacent_find(both, {}, &Member::frame) != both.end()) return;
        for (const Member& member : std::exchange(groups_[emptied], {}))
            group_of_[member.frame][member.position] = kept;
        groups_[kept] = std::move(both);
    }

    [[nodiscard]] const std::vector<std::vector<Member>>& all() const { return groups_; }

private:
    int group(const Member& member) {
        int& index = group_of_[member.frame][member.position];
        if (index < 0) {
            index = static_cast<int>(groups_.size());
            groups_.push_back({member});
        }
        return index;
    }

    std::vector<std::vector<int>> group_of_;
    std::vector<std::vector<Member>> groups_;
};

}  // namespace

std::vector<Track> join_tracks(const std::vector<Features>& features, const std::vector<FramePair>& pairs) {
    TrackGroups groups(features);
    for (const FramePair& pair : pairs) {
        for (const auto& [in_a, in_b] : pair.matches) groups.join({pair.a, in_a}, {pair.b, in_b});
    }
    std::vector<Track> tracks;
    for (const std::vector<Member>& group : groups.all()) {
        if (group.size() < 2) continue;
        Track& track = tracks.emplace_back(Track{.colour = features[group[0].frame].colours[group[0].position]});
        for (const auto& [frame, position] : group)
            track.sightings.push_back({frame, features[frame].pixels[position]});
    }
    std::ranges::stable_sort(tracks, std::greater{}, [](const Track& track) { return track.sightings.size(); });
    return tracks;
}

std::vector<Track> thin_tracks(const std::vector<Track>& tracks, const Bundle& bundle,
                               const std::vector<FramePair>& pairs, int per_frame) {
    constexpr int side = 5;
    const int per_cell = per_frame / (2 * side * side);
    const int per_pair = per_frame / 8;
    std::vector<int> in_frame(bundle.shots.size());
    std::vector<int> in_cell(bundle.shots.size() * side * side);
    std::vector<std::map<int, int>> in_pair(bundle.shots.size());
    for (const FramePair& pair : pairs) in_pair[pair.a][pair.b] = 0;

    std::vector<Track> kept;
    std::vector<std::pair<int*, int>> counts;  // those that the track would raise, each with its quota
    for (const Track& track : tracks) {
        counts.clear();
        for (const auto& [frame, pixel] : track.sightings) {
            const Pinhole& lens = bundle.lenses[bundle.shots[frame].lens].pinhole;
            const int cell =
                static_cast<int>(pixel.y * side / lens.height) * side + static_cast<int>(pixel.x * side / lens.width);
            counts.emplace_back(&in_frame[frame], per_frame);
            counts.emplace_back(&in_cell[frame * side * side + cell], per_cell);
            for (auto& [other, count] : in_pair[frame]) {
                if (std::ranges::binary_search(track.sightings, other, {}, &Sighting::frame))
                    counts.emplace_back(&count, per_pair);
            }
        }
        if (std::ranges::none_of(counts, [](const auto& count) { return *count.first < count.second; })) continue;
        for (const auto& [count, quota] : counts) ++*count;
        kept.push_back(track);
    }
    return kept;
}

}  // namespace gradina

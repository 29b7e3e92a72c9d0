#include "core/solve/likely_matches.h"

#include <algorithm>
#include <complex>

namespace gradina {
namespace {

using Complex = std::complex<float>;

struct Match {
    int in_a = 0;
    int in_b = 0;
    float ratio = 0;
    Complex from;  // in the detector's pixels
    Complex to;
    Complex turn;  // the rotation and scale from one patch to the other
    int support = 0;
};

std::vector<Match> nearest_matches(const Features& a, const Features& b, const FindNearest& find) {
    constexpr float loosest_ratio = 0.95F;
    const auto position = [](const Features& in, int i) {
        return Complex(in.pixels[i].x / in.unit, in.pixels[i].y / in.unit);
    };
    const std::vector<Nearest> nearest = find(a.descriptors, b.descriptors);
    std::vector<Match> matches;
    for (std::size_t i = 0; i < nearest.size(); ++i) {
        const float ratio = std::sqrt((nearest[i].distance + 1) / (nearest[i].runner_up + 1));
        if (ratio > loosest_ratio) continue;
        const Patch& from = a.patches[i];
        const Patch& to = b.patches[nearest[i].index];
        matches.push_back({from.position, to.position, ratio, position(a, from.position), position(b, to.position),
                           std::polar(to.size / from.size, to.angle - from.angle)});
    }
    return matches;
}

void keep_one_per_position(std::vector<Match>& matches, const Features& a, const Features& b) {
    std::ranges::stable_sort(matches, {}, &Match::ratio);
    std::vector<bool> a_taken(a.pixels.size()), b_taken(b.pixels.size());
    std::erase_if(matches, [&](const Match& match) {
        if (a_taken[match.in_a] || b_taken[match.in_b]) return true;
        a_taken[match.in_a] = b_taken[match.in_b] = true;
        return false;
    });
}

void count_support(std::vector<Match>& matches) {
    constexpr float radius = 50;
    std::ranges::stable_sort(matches, {}, [](const Match& match) { return match.from.real(); });
    for (auto one = matches.begin(); one != matches.end(); ++one) {
        for (auto other = one + 1; other != matches.end() && other->from.real() < one->from.real() + radius; ++other) {
            const Complex step = other->from - one->from;
            if (std::norm(step) > radius * radius) continue;
            const Complex turn = (one->turn + other->turn) / 2.0F;
            if (std::norm(one->turn - other->turn) > 0.3F * std::norm(turn)) continue;
            if (std::norm(other->to - one->to - turn * step) > 0.15F * std::norm(turn * step) + 4) continue;
            ++one->support;
            ++other->support;
        }
    }
}

}  // namespace

std::vector<std::pair<int, int>> likely_matches(const Features& a, const Features& b, const FindNearest& find) {
    std::vector<Match> matches = nearest_matches(a, b, find);
    keep_one_per_position(matches, a, b);
    count_support(matches);
    std::ranges::stable_sort(matches, {}, &Match::ratio);
    std::vector<std::pair<int, int>> kept;
    for (const Match& match : matches) {
        if (match.ratio < 0.7F + 0.125F * static_cast<float>(match.support)) kept.emplace_back(match.in_a, match.in_b);
    }
    return kept;
}

}  // namespace gradina

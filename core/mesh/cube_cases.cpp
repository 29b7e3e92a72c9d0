#include "core/mesh/cube_cases.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <utility>
#include <vector>

namespace gradina {
namespace {

using Segment = std::pair<CubeEdge, CubeEdge>;

CubeEdge edge_between(unsigned a, unsigned b) {
    return {static_cast<std::uint8_t>(a & b), static_cast<std::uint8_t>(std::countr_zero(a ^ b))};
}

// Anticlockwise as seen from outside the cell.
std::array<unsigned, 4> corners_of_side(int axis, bool upper) {
    const unsigned base = upper ? 1U << axis : 0;
    const unsigned u = 1U << (axis + (upper ? 1 : 2)) % 3;
    const unsigned v = 1U << (axis + (upper ? 2 : 1)) % 3;
    return {base, base | u, base | u | v, base | v};
}

// Each run of outside corners on a side is cut off alone. So diagonal inside corners join, and thin parts hold
// together.
std::vector<Segment> segments_of(unsigned inside) {
    std::vector<Segment> segments;
    for (int side = 0; side < 6; ++side) {
        const std::array<unsigned, 4> corners = corners_of_side(side / 2, side % 2 == 1);
        const auto is_in = [&](int place) { return (inside >> corners[place % 4] & 1) != 0; };
        const auto edge_after = [&](int place) { return edge_between(corners[place % 4], corners[(place + 1) % 4]); };
        for (int first = 0; first < 4; ++first) {
            if (!is_in(first) || is_in(first + 1)) continue;
            int last = first + 1;
            while (!is_in(last + 1)) ++last;
            segments.emplace_back(edge_after(last), edge_after(first));
        }
    }
    return segments;
}

std::vector<CubeEdge> take_loop(std::vector<Segment>& segments) {
    std::vector<CubeEdge> loop;
    for (auto next = segments.begin(); next != segments.end();) {
        loop.push_back(next->second);
        segments.erase(next);
        next = std::ranges::find(segments, loop.back(), &Segment::first);
    }
    return loop;
}

bool share_a_side(const CubeEdge& a, const CubeEdge& b) {
    return (~(a.corner ^ b.corner) & ~(1U << a.axis) & ~(1U << b.axis) & 7) != 0;
}

// A diagonal that lay in a side of the cell could be used by the next cell too, and would then have four faces.
void add_fan(std::vector<CubeEdge> loop, CubeCase& result) {
    const auto is_flat = [&](const CubeEdge& edge) { return share_a_side(loop.front(), edge); };
    for (std::size_t turns = 0; std::any_of(loop.begin() + 2, loop.end() - 1, is_flat); ++turns) {
        assert(turns < loop.size());
        std::ranges::rotate(loop, loop.begin() + 1);
    }
    for (std::size_t i = 2; i < loop.size(); ++i) result.triangles.at(result.count++) = {loop[0], loop[i - 1], loop[i]};
}

}  // namespace

const std::array<CubeCase, 256>& cube_cases() {
    static const std::array<CubeCase, 256> cases = [] {
        std::array<CubeCase, 256> result{};
        for (unsigned inside = 0; inside < result.size(); ++inside) {
            for (auto segments = segments_of(inside); !segments.empty();) add_fan(take_loop(segments), result[inside]);
        }
        return result;
    }();
    return cases;
}

}  // namespace gradina

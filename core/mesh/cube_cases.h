// The triangles of marching cubes (Lorensen and Cline, 1987), derived rather than listed.
#pragma once

#include <array>
#include <cstdint>

namespace gradina {

// Corner c of a cell is at (c & 1, c >> 1 & 1, c >> 2). An edge runs from a corner, one step up an axis.
struct CubeEdge {
    std::uint8_t corner = 0;
    std::uint8_t axis = 0;

    friend bool operator==(const CubeEdge&, const CubeEdge&) = default;
};

struct CubeCase {
    int count = 0;
    std::array<std::array<CubeEdge, 3>, 5> triangles{};
};

// Indexed by the set of corners that are inside. Neighbouring cells always agree on the side that they share.
const std::array<CubeCase, 256>& cube_cases();

}  // namespace gradina

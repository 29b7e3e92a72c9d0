#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace gradina {

// Union-find. A group is known by its lowest member.
class Groups {
public:
    explicit Groups(std::size_t count) : parents_(count) { std::ranges::iota(parents_, 0); }

    std::uint32_t find(std::uint32_t member) {
        while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
        return member;
    }

    // False if they were joined already.
    bool join(std::uint32_t a, std::uint32_t b) {
        const std::uint32_t first = find(a), second = find(b);
        parents_[std::max(first, second)] = std::min(first, second);
        return first != second;
    }

private:
    std::vector<std::uint32_t> parents_;
};

}  // namespace gradina

#pragma once

#include <algorithm>
#include <vector>

namespace gradina {

// Up to `most` of the numbers below `count`, evenly spread.
inline std::vector<int> even_spread(int count, int most) {
    std::vector<int> numbers(std::min(count, most));
    for (std::size_t k = 0; k < numbers.size(); ++k) numbers[k] = static_cast<int>(k * count / numbers.size());
    return numbers;
}

}  // namespace gradina

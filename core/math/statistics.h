#pragma once

#include <algorithm>
#include <cassert>
#include <functional>
#include <vector>

namespace gradina {

// The value with a share `below`, from 0 to 1, of the others under it. There must be at least one.
template <class T>
T quantile(std::vector<T> values, double below) {
    assert(!values.empty());
    const auto nth = values.begin() + std::min<std::ptrdiff_t>(std::ssize(values) - 1, below * std::ssize(values));
    std::ranges::nth_element(values, nth);
    return *nth;
}

template <class T>
T median(std::vector<T> values) {
    return quantile(std::move(values), 0.5);
}

// What `measure` gives for each item.
template <class Range, class Measure>
auto measured(const Range& items, Measure measure) {
    std::vector<std::decay_t<std::invoke_result_t<Measure, std::ranges::range_value_t<Range>>>> values;
    values.reserve(std::ranges::size(items));
    for (const auto& item : items) values.push_back(std::invoke(measure, item));
    return values;
}

}  // namespace gradina

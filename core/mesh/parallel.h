#pragma once

#include <algorithm>
#include <cstdint>

#include "core/base/progress.h"
#include "core/base/thread_pool.h"

namespace gradina {

// Calls `body(index)` for many small items on every core, in runs, and reports between runs.
template <class Body>
void for_each_item(std::size_t count, const Progress& progress, std::string_view activity, const Body& body) {
    const std::size_t run = std::clamp<std::size_t>(count / 64, 1, 4096);
    ThreadPool().for_each(static_cast<int>((count + run - 1) / run), [&](int number, int worker) {
        const std::size_t first = number * run;
        if (worker == 0) progress.advance(static_cast<double>(first) / count, activity);
        for (std::uint32_t index = first; index < std::min(first + run, count); ++index) body(index);
    });
}

}  // namespace gradina

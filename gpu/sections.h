// A step's sections, as a kernel's argument.
#pragma once

#include <algorithm>
#include <cassert>
#include <span>

#include "core/kernels/train_rays.h"

namespace gradina::gpu {

constexpr int sections_per_step = 8;

struct Sections {
    kernels::Section at[sections_per_step] = {};
    int most_draws = 0;
    int most_due = 0;

    explicit Sections(std::span<const kernels::Section> sections) {
        assert(sections.size() <= sections_per_step);
        std::copy(sections.begin(), sections.end(), at);
        for (const kernels::Section& section : sections) {
            assert(section.draws % kernels::tiles_per_warp == 0);
            most_draws = std::max(most_draws, section.draws);
            most_due = std::max(most_due, section.end_due - section.first_due);
        }
    }
};

}  // namespace gradina::gpu

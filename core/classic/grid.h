// The layout of a multi-resolution hash grid (Müller et al. 2022): a table whose rows are the levels' entries.
#pragma once

#include "core/classic/recipe.h"

namespace gradina::classic {

// Entries are marked by the bits of 32-bit words, and each level begins a new word.
constexpr int word_bits = 32;

// A lookup's row begins with the point and a zero.
constexpr int lead_columns = 4;

struct Level {
    int cells;  // along each axis
    int first;  // entry
    int entries;
    bool hashed;  // else each lattice point has an entry of its own
};

struct Grid {
    Level levels[most_levels];
    int level_count;
    int features;
    float reach;  // it spans from -reach to reach

    // Of the levels before this one.
    [[nodiscard]] int entries(int end) const { return end == 0 ? 0 : levels[end - 1].first + levels[end - 1].entries; }
    [[nodiscard]] int entries() const { return entries(level_count); }
    [[nodiscard]] int columns(int active_levels) const { return lead_columns + active_levels * features; }
};

Grid make_grid(int levels, int coarsest, int finest, int table_bits, int features, double reach);
Grid distance_grid(const Recipe& recipe);

}  // namespace gradina::classic

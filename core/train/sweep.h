// The order in which rays are drawn.
//
// Tiles are listed by the brick that they look at, and the list is cut into sections. A sweep walks every section once,
// from end to end, and updates each brick as it passes. So a step's memory stays in cache, threads and ranks own what
// they write, and a brick gets the same rays per update whatever the batch size.
#pragma once

#include <vector>

#include "core/train/bricks.h"
#include "core/train/photo_set.h"

namespace gradina {

// What each tile of each view looks at, as kernels::Survey gives it: [view, tile, 4].
at::Tensor survey(const Bricks& bricks, const PhotoSet& photos, Backend& backend);

class SweepPlan {
public:
    SweepPlan() = default;
    // `ground` is the ground's height in the lattice. It gets fewer rays than the subject.
    SweepPlan(const at::Tensor& findings, const PhotoSet& photos, const Bricks& bricks, std::optional<float> ground,
              int sections);

    // The sections' work between two fractions of a sweep, with `draws` tiles in each.
    [[nodiscard]] std::vector<kernels::Section> stretch(double from, double to, int draws) const;

    [[nodiscard]] const kernels::Tile* tiles() const { return data_of<kernels::Tile>(tiles_); }
    [[nodiscard]] int sections() const { return sections_; }
    [[nodiscard]] bool empty() const { return slots_.empty(); }

    // The area that is seen, in voxels squared, with the ground counting less.
    [[nodiscard]] double area() const { return area_; }

private:
    [[nodiscard]] int tile_at(double position) const;
    [[nodiscard]] int slot_at(double position) const;

    at::Tensor tiles_;
    std::vector<int> slots_;  // of each tile
    int end_slot_ = 0;
    int sections_ = 1;
    double area_ = 0;
};

}  // namespace gradina

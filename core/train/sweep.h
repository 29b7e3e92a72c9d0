// The order in which rays are drawn.
//
// Tiles are listed by the brick that they look at, and the list is cut into sections. A sweep walks every section once,
// from end to end, and updates each brick as it passes. So a step's memory stays in cache, threads and ranks own what
// they write, and a brick gets the same rays per update whatever the batch size.
#pragma once

#include <vector>

#include "core/train/bricks.h"
#include "core/train/exchange.h"
#include "core/train/photo_set.h"

namespace gradina {

// What each tile of each view looks at, as kernels::Survey gives it: [view, tile, 4]. The ranks divide the views.
at::Tensor survey(const Bricks& bricks, const PhotoSet& photos, Backend& backend, const Exchange& exchange);

class SweepPlan {
public:
    SweepPlan() = default;
    // `ground` is the ground's height in the lattice. It gets fewer rays than the subject.
    SweepPlan(const at::Tensor& findings, const PhotoSet& photos, const Bricks& bricks, std::optional<float> ground);

    // Where the sections begin and the last ends, as fractions of the list of tiles.
    void cut(std::vector<double> cuts) { cuts_ = std::move(cuts); }

    // The sections' work between two fractions of a sweep. Their draws are left for the ranks to fill in.
    [[nodiscard]] std::vector<kernels::Section> stretch(double from, double to) const;

    [[nodiscard]] const kernels::Tile* tiles() const { return data_of<kernels::Tile>(tiles_); }
    [[nodiscard]] kernels::TileDepths depths() const {
        return {data_of<float>(depths_), static_cast<int>(depths_.size(1))};
    }
    [[nodiscard]] bool empty() const { return slots_.empty(); }

    // The area that is seen, in voxels squared, with the ground counting less.
    [[nodiscard]] double area() const { return area_; }

private:
    [[nodiscard]] int tile_at(int section, double fraction) const;
    [[nodiscard]] int slot_at(int section, double fraction) const;

    at::Tensor depths_;
    at::Tensor tiles_;
    std::vector<int> slots_;  // of each tile
    int end_slot_ = 0;
    std::vector<double> cuts_{0, 1};
    double area_ = 0;
};

}  // namespace gradina

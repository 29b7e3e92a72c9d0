// The scene's photos on a device, shrunk to suit one lattice.
#pragma once

#include <vector>

#include "core/train/frame.h"
#include "core/train/tensors.h"

namespace gradina {

class PhotoSet {
public:
    PhotoSet() = default;
    // Takes the listed views. Each is shrunk until a voxel is `pixels_per_voxel` wide in it, and never enlarged.
    PhotoSet(const Scene& scene, const std::vector<int>& views, const LatticeFrame& frame, double pixels_per_voxel,
             c10::Device device);

    [[nodiscard]] kernels::Photos on_device() const;
    [[nodiscard]] const std::vector<kernels::ViewGeometry>& views() const { return views_; }
    [[nodiscard]] int count() const { return static_cast<int>(views_.size()); }

    // The most blocks of this size that any view has, in whole warps.
    [[nodiscard]] int most_blocks(int side) const;

    // A view's RGBA bytes, as [row, column, 4].
    [[nodiscard]] at::Tensor picture(int view) const;

private:
    std::vector<kernels::ViewGeometry> views_;
    at::Tensor device_views_;
    at::Tensor colours_;
    at::Tensor greys_;
};

}  // namespace gradina

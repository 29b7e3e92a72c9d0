// The sparse lattice in LibTorch storage, and the rare operations that change which bricks it holds.
#pragma once

#include "core/train/backend.h"
#include "core/train/frame.h"
#include "core/train/tensors.h"

namespace gradina {

// Slots follow a Morton curve, so a run of slots is a compact part of the surface.
class Bricks {
public:
    Bricks() = default;
    // `stored` and `solid` are boolean [z, y, x]: where bricks are kept, and which of the others are inside.
    Bricks(const LatticeFrame& frame, const at::Tensor& stored, const at::Tensor& solid);

    static Bricks everywhere(const LatticeFrame& frame, c10::Device device);

    // Moves the band of bricks to where the surface is now. Returns, for each new slot, the old slot that it copies.
    at::Tensor follow_surface();

    // The same surface on another lattice.
    [[nodiscard]] Bricks resampled(const LatticeFrame& frame, Backend& backend) const;

    [[nodiscard]] kernels::Lattice on_device() const;
    [[nodiscard]] const LatticeFrame& frame() const { return frame_; }
    [[nodiscard]] int slots() const { return static_cast<int>(values_.size(0)); }
    [[nodiscard]] const at::Tensor& values() const { return values_; }        // [slot, quad, 4]
    [[nodiscard]] const at::Tensor& positions() const { return positions_; }  // [slot, xyz]
    [[nodiscard]] at::Tensor stored() const { return table_ >= kernels::first_stored_slot; }
    [[nodiscard]] at::Tensor solid() const { return table_ == kernels::inside_slot; }
    [[nodiscard]] at::Tensor distances() const;  // [stored brick, point]

    // The surface's area, in voxels squared.
    [[nodiscard]] double area() const;

private:
    [[nodiscard]] at::Tensor places_near_surface(const LatticeFrame& frame) const;
    [[nodiscard]] at::Tensor slots_at(const at::Tensor& places) const;
    [[nodiscard]] at::Tensor inside_at(const at::Tensor& points) const;
    [[nodiscard]] Bricks band_on(const LatticeFrame& frame) const;

    LatticeFrame frame_;
    at::Tensor table_;
    at::Tensor positions_;
    at::Tensor neighbours_;
    at::Tensor values_;
};

}  // namespace gradina

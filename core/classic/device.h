// A rank's back end, as the classic methods use it.
#pragma once

#include "core/classic/kernels.h"
#include "core/train/backend.h"
#include "core/train/tensors.h"

namespace gradina::classic {

// Cheap to copy. The back end must outlive it.
class Device {
public:
    explicit Device(Backend& backend) : backend_(&backend), gpu_(dynamic_cast<Launcher*>(&backend)) {}

    [[nodiscard]] c10::Device place() const { return backend_->device(); }
    [[nodiscard]] bool is_gpu() const { return !place().is_cpu(); }
    [[nodiscard]] int threads() const { return backend_->threads(); }
    [[nodiscard]] double spare_bytes() const { return backend_->spare_bytes(); }

    // Divides work among the rank's threads. LibTorch's operators start no threads of their own meanwhile.
    void share_out(int count, const std::function<void(int index)>& body) const;

    // `run` uses the calling thread, and `spread` all of the rank's.
    void run(const Kernel& kernel, std::int64_t items, int width = 2) const;
    void spread(const Kernel& kernel, std::int64_t items, int width = 2) const;

    [[nodiscard]] at::Tensor empty(at::IntArrayRef shape, at::ScalarType type = at::kFloat) const;

    // Rows of uniform numbers. Row `first` + N is the same wherever and however it is asked for.
    [[nodiscard]] at::Tensor noise(std::int64_t first, std::int64_t rows, int columns, unsigned seed) const;

private:
    Backend* backend_;
    Launcher* gpu_;
};

}  // namespace gradina::classic

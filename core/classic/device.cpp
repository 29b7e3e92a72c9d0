#include "core/classic/device.h"

#include <ATen/ops/empty.h>

#include "core/train/operator_threads.h"

namespace gradina::classic {

void Device::share_out(int count, const std::function<void(int index)>& body) const {
    backend_->share_out(count, [&](int index) {
        const OperatorThreads alone(1);
        body(index);
    });
}

void Device::run(const Kernel& kernel, std::int64_t items, int width) const {
    assert(is_gpu() == (gpu_ != nullptr));
    if (items == 0) return;
    if (gpu_ != nullptr) return gpu_->launch(kernel, width, static_cast<int>(items));
    run_on_cpu(kernel, width, 0, static_cast<int>(items));
}

void Device::spread(const Kernel& kernel, std::int64_t items, int width) const {
    if (gpu_ != nullptr) return run(kernel, items, width);
    constexpr int piece = 1024;
    const auto end = static_cast<int>(items);
    backend_->share_out((end + piece - 1) / piece,
                        [&](int k) { run_on_cpu(kernel, width, k * piece, std::min((k + 1) * piece, end)); });
}

at::Tensor Device::empty(at::IntArrayRef shape, at::ScalarType type) const {
    return at::empty(shape, at::TensorOptions(type).device(place()));
}

at::Tensor Device::noise(std::int64_t first, std::int64_t rows, int columns, unsigned seed) const {
    at::Tensor numbers = empty({rows, columns});
    run(Noise{data_of<float>(numbers), static_cast<unsigned>(first * columns), seed}, numbers.numel());
    return numbers;
}

}  // namespace gradina::classic

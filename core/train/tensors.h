// Between LibTorch's storage and the plain pointers that kernels take.
#pragma once

#include <ATen/TensorOperators.h>
#include <ATen/core/Tensor.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/zeros.h>

#include <cassert>
#include <span>
#include <vector>

#include "core/math/lanes.h"

namespace gradina {

template <class T>
T* data_of(const at::Tensor& tensor) {
    assert(tensor.is_contiguous());
    return static_cast<T*>(tensor.data_ptr());
}

inline lanes::Quad<float>* quads_of(const at::Tensor& tensor) { return data_of<lanes::Quad<float>>(tensor); }

// A tensor of any type, as a collective moves it.
inline std::span<float> floats_of(const at::Tensor& tensor) {
    return {data_of<float>(tensor), tensor.nbytes() / sizeof(float)};
}

// A copy of plain structs on a device, as rows of `type`, which must be four bytes wide. It waits for no GPU.
template <class T>
at::Tensor upload(const std::vector<T>& items, c10::Device device, at::ScalarType type = at::kFloat) {
    static_assert(sizeof(T) % 4 == 0);
    const std::vector<std::int64_t> shape{std::ssize(items), sizeof(T) / 4};
    const at::Tensor host = at::from_blob(const_cast<T*>(items.data()), shape, at::TensorOptions(type));
    return device.is_cpu() ? host.clone() : host.pin_memory().to(device, type, true);
}

template <class T>
std::vector<T> download(const at::Tensor& tensor) {
    const at::Tensor host = tensor.cpu().contiguous();
    const std::span<const T> items(data_of<T>(host), host.nbytes() / sizeof(T));
    return {items.begin(), items.end()};
}

inline at::Tensor zeros_on(c10::Device device, at::IntArrayRef shape, at::ScalarType type = at::kFloat) {
    return at::zeros(shape, at::TensorOptions(type).device(device));
}

inline at::Tensor copy_on(c10::Device device, const at::Tensor& tensor) {
    return tensor.to(device, tensor.scalar_type(), false, true);
}

constexpr int whole_warps(int items) { return (items + lanes::warp - 1) / lanes::warp * lanes::warp; }

}  // namespace gradina

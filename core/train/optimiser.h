#pragma once

#include <ATen/ops/index_select.h>

#include "core/kernels/adam.h"
#include "core/train/tensors.h"

namespace gradina {

// Adam's storage for one tensor of values.
struct Optimiser {
    at::Tensor gradient;
    at::Tensor mean;
    at::Tensor variance;

    Optimiser() = default;
    explicit Optimiser(const at::Tensor& values)
        : gradient(zeros_on(values.device(), values.sizes())), mean(gradient.clone()), variance(gradient.clone()) {}

    [[nodiscard]] Optimiser copied_to(c10::Device device) const {
        Optimiser copy = *this;
        for (at::Tensor* part : {&copy.gradient, &copy.mean, &copy.variance}) *part = copy_on(device, *part);
        return copy;
    }

    // Follows a reordering of the values' rows. Each part goes into the storage of the one before, as fresh pages cost
    // more than the copy.
    void take_rows(const at::Tensor& rows) {
        at::Tensor spare = zeros_on(rows.device(), {0});
        for (at::Tensor* part : {&gradient, &mean, &variance}) {
            spare.resize_({0});
            std::swap(at::index_select_out(spare, *part, 0, rows), *part);
        }
    }

    [[nodiscard]] kernels::Adam on_device(const at::Tensor& values, float mean_decay, float variance_decay) const {
        return {data_of<float>(values),
                data_of<float>(gradient),
                data_of<float>(mean),
                data_of<float>(variance),
                mean_decay,
                variance_decay};
    }
};

}  // namespace gradina

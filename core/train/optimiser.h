#pragma once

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

    // Follows a reordering of the values' rows.
    void take_rows(const at::Tensor& rows) {
        for (at::Tensor* part : {&gradient, &mean, &variance}) *part = part->index_select(0, rows);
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

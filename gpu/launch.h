// Starts the shared kernels on the current GPU's default stream, which LibTorch's operators also use.
#pragma once

#include <span>

#include "core/kernels/all.h"

namespace gradina::gpu {

constexpr int sections_per_step = 8;

void launch(const kernels::Kernel& kernel, int groups, int items);
void launch(const kernels::Descent& descent, std::span<const kernels::Section> sections);
void launch(const kernels::UpdateBricks& kernel, std::span<const kernels::Section> sections);

}  // namespace gradina::gpu

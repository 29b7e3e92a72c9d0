// Starts the classic methods' kernels on the current GPU's default stream, which LibTorch's operators also use.
#pragma once

#include <cuda_runtime_api.h>

#include "core/classic/kernels.h"

namespace gradina::gpu {

cudaError_t launch(const classic::Kernel& kernel, int width, int items);

}  // namespace gradina::gpu

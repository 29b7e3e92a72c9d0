#pragma once

#include <cuda_runtime_api.h>

#include "core/base/error.h"

namespace gradina::gpu {

inline void check(cudaError_t status, int device) {
    if (status != cudaSuccess)
        throw Error("GPU {} failed ({}): try again with --devices cpu.", device, cudaGetErrorString(status));
}

}  // namespace gradina::gpu

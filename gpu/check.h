#pragma once

#include <cuda_runtime_api.h>

#include "core/base/error.h"

namespace gradina::gpu {

inline void check(cudaError_t status, int device) {
    if (status != cudaSuccess)
        throw DeviceFault(formatted("CUDA reports \"{}\" on GPU {}", cudaGetErrorString(status), device));
}

}  // namespace gradina::gpu

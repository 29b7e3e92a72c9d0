// How threads are numbered. A thread is one lane, and a warp takes every branch together, like a SIMD register.
#pragma once

#ifdef __CUDACC__
#include <cuda_fp16.h>
#include <mma.h>
#endif

#include "core/math/lanes.h"

namespace gradina::gpu {

constexpr int block_threads = 128;

struct Work {
    int group, item;
};

__device__ inline int lane() { return static_cast<int>(threadIdx.x) % lanes::warp; }

__device__ inline Work own_work(int items) {
    const long long thread = static_cast<long long>(blockIdx.x) * block_threads + threadIdx.x;
    return {static_cast<int>(thread / items), static_cast<int>(thread % items)};
}

// Never none, which CUDA would refuse.
inline unsigned blocks_for(long long groups, int items) {
    return static_cast<unsigned>(groups * items / block_threads + 1);
}

}  // namespace gradina::gpu

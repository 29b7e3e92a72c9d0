// Marks for code that is compiled for the CPU and for CUDA alike.
#pragma once

// Inlining is forced for speed, and also for safety: the CPU back end compiles these functions once per instruction
// set, and the linker must never find an AVX-512 copy to give to other callers.
#ifdef __CUDACC__
#define GRADINA_INLINE __host__ __device__ __forceinline__
#ifdef __CUDA_ARCH__
#define GRADINA_IN_WARP
#define GRADINA_UNROLL _Pragma("unroll")
#else
#define GRADINA_UNROLL
#endif
#else
#define GRADINA_INLINE [[gnu::always_inline]] inline
#define GRADINA_UNROLL _Pragma("GCC unroll 32")
#endif

// A thread takes one item. Where items are words of marks, a warp takes one, and each of its threads an entry.
#include "gpu/classic_launch.h"

namespace gradina::gpu {
namespace {

using namespace classic;

constexpr int threads_in_block = 256;

struct AtomicEntries {
    GRADINA_INLINE static void add([[maybe_unused]] float* to, [[maybe_unused]] float value) {
#ifdef __CUDA_ARCH__
        atomicAdd(to, value);
#endif
    }
    // Most of a coarse level's entries are marked already, and a read costs less.
    GRADINA_INLINE static void mark([[maybe_unused]] unsigned* word, [[maybe_unused]] unsigned bit) {
#ifdef __CUDA_ARCH__
        if ((*word & bit) == 0) atomicOr(word, bit);
#endif
    }
    GRADINA_INLINE static int count([[maybe_unused]] unsigned word) {
#ifdef __CUDA_ARCH__
        return __popc(word);
#else
        return 0;
#endif
    }
};

template <int width, class Kind>
__global__ void __launch_bounds__(threads_in_block) run_classic(const __grid_constant__ Kind kind, long long threads) {
    const long long thread = static_cast<long long>(blockIdx.x) * threads_in_block + threadIdx.x;
    if (thread >= threads) return;
    if constexpr (visits_marks<Kind>) {
        const unsigned from_here = kind.marks[thread / word_bits] >> thread % word_bits;
        if ((from_here & 1) == 0) return;
        kind.template visit<width>(thread,
                                   kind.ends != nullptr ? kind.ends[thread / word_bits] - __popc(from_here) : 0);
    } else {
        kind.template run<width, AtomicEntries>(static_cast<int>(thread));
    }
}

struct Starter {
    int items;

    template <int width, class Kind>
    void operator()(const Kind& kind) const {
        const long long threads = static_cast<long long>(items) * (visits_marks<Kind> ? word_bits : 1);
        run_classic<width><<<static_cast<unsigned>(threads / threads_in_block + 1), threads_in_block>>>(kind, threads);
    }
};

}  // namespace

cudaError_t launch(const classic::Kernel& kernel, int width, int items) {
    with_kind(kernel, width, Starter{items});
    return cudaGetLastError();
}

}  // namespace gradina::gpu

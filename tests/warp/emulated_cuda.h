// As much of CUDA as gpu/entries.h uses, on one CPU thread. The lanes of a warp take turns, each running until it must
// meet the others, so a missing __syncwarp gives a wrong result. Include this first, and in a program of its own.
#pragma once

#include <ucontext.h>

#include <array>
#include <cassert>
#include <cstdint>
#include <functional>
#include <type_traits>
#include <vector>

// The names are CUDA's.
// NOLINTBEGIN(readability-identifier-naming)
#define GRADINA_IN_WARP
#define __device__
#define __global__
#define __shared__ static
#define __forceinline__ inline
#define __grid_constant__
#define __launch_bounds__(...)

inline struct {
    unsigned x, y;
} threadIdx, blockIdx;

class EmulatedWarp {
public:
    static constexpr int size = 32;
    enum class Meeting { vote, shuffle, barrier, end };

    // Returns whether all lanes came to the same meetings, as warp-wide instructions need.
    bool run(unsigned first_thread, const std::function<void()>& body) {
        current = this;
        body_ = &body;
        for (Lane& lane : lanes_) {
            getcontext(&lane.context);
            lane.context.uc_stack = {lane.stack.data(), 0, lane.stack.size()};
            lane.context.uc_link = &scheduler_;
            makecontext(&lane.context, [] { (*current->body_)(); }, 0);
        }
        for (round_ = 0;; ++round_) {
            for (unsigned k = 0; k < size; ++k) {
                threadIdx.x = first_thread + k;
                lanes_[k].meeting = Meeting::end;
                swapcontext(&scheduler_, &lanes_[k].context);
                if (lanes_[k].meeting != lanes_[0].meeting) return false;
            }
            if (lanes_[0].meeting == Meeting::end) return true;
        }
    }

    // Returns what each lane has brought.
    const std::array<float, size>& meet(Meeting meeting, float value = 0) {
        std::array<float, size>& brought = brought_[round_ % 2];
        Lane& lane = lanes_[threadIdx.x % size];
        brought[threadIdx.x % size] = value;
        lane.meeting = meeting;
        swapcontext(&lane.context, &scheduler_);
        return brought;
    }

    static inline EmulatedWarp* current = nullptr;

private:
    struct Lane {
        ucontext_t context{};
        std::vector<char> stack = std::vector<char>(1 << 17);
        Meeting meeting = Meeting::end;
    };

    std::array<Lane, size> lanes_;
    ucontext_t scheduler_{};
    std::array<std::array<float, size>, 2> brought_{};
    const std::function<void()>* body_ = nullptr;
    int round_ = 0;
};

inline void __syncwarp() { EmulatedWarp::current->meet(EmulatedWarp::Meeting::barrier); }

inline int __any_sync(unsigned /*lanes*/, bool vote) {
    return EmulatedWarp::current->meet(EmulatedWarp::Meeting::vote, vote ? 1 : 0) != std::array<float, 32>{} ? 1 : 0;
}

inline float __shfl_xor_sync(unsigned /*lanes*/, float value, int step) {
    const auto& all = EmulatedWarp::current->meet(EmulatedWarp::Meeting::shuffle, value);
    return all[(threadIdx.x ^ step) % EmulatedWarp::size];
}

inline void atomicAdd(float* to, float value) { *to += value; }

using __half = _Float16;
inline __half __float2half(float value) { return static_cast<__half>(value); }

// Every lane holds whole factors, and eight of the sums.
namespace nvcuda::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major };

template <class Use, int m, int n, int k, class T, class Layout = void>
struct fragment {
    T at[m][n];
};
using Accumulator = fragment<accumulator, 16, 16, 16, float>;

inline void expect_aligned(const void* tile, std::size_t stride_bytes) {
    assert(reinterpret_cast<std::uintptr_t>(tile) % 32 == 0 && stride_bytes % 16 == 0);
}

template <class Visit>
void for_own_sums(const Visit& visit) {
    const unsigned lane = threadIdx.x % EmulatedWarp::size;
    for (unsigned k = 0; k < 8; ++k) visit(lane % 16, lane / 16 * 8 + k);
}

template <class Use, class Layout>
void load_matrix_sync(fragment<Use, 16, 16, 16, __half, Layout>& tile, const __half* from, unsigned stride) {
    expect_aligned(from, stride * sizeof(__half));
    for (unsigned row = 0; row < 16; ++row) {
        for (unsigned column = 0; column < 16; ++column)
            tile.at[row][column] =
                from[std::is_same_v<Layout, row_major> ? row * stride + column : column * stride + row];
    }
}

inline void fill_fragment(Accumulator& sums, float value) {
    for_own_sums([&](unsigned row, unsigned column) { sums.at[row][column] = value; });
}

template <class A, class B>
void mma_sync(Accumulator& result, const A& a, const B& b, const Accumulator& sums) {
    for_own_sums([&](unsigned row, unsigned column) {
        float sum = sums.at[row][column];
        for (int k = 0; k < 16; ++k) sum += static_cast<float>(a.at[row][k]) * static_cast<float>(b.at[k][column]);
        result.at[row][column] = sum;
    });
}

inline void store_matrix_sync(float* to, const Accumulator& sums, unsigned stride, layout_t /*layout*/) {
    expect_aligned(to, stride * sizeof(float));
    for_own_sums([&](unsigned row, unsigned column) { to[row * stride + column] = sums.at[row][column]; });
}

}  // namespace nvcuda::wmma
// NOLINTEND(readability-identifier-naming)

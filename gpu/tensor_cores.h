// The shading network's products on tensor cores. A warp's 32 rays are the rows of two 16x16 tiles, in 16-bit floats
// with 32-bit sums. Include this before any kernel, and have all of a warp call it together.
#pragma once

#include "core/kernels/network.h"
#include "gpu/block.h"

namespace gradina::gpu {

namespace wmma = nvcuda::wmma;

constexpr int mma_side = 16;
static_assert(kernels::network_inputs == mma_side && kernels::network_width == mma_side);

template <class Use, class Layout>
using Factor = wmma::fragment<Use, mma_side, mma_side, mma_side, __half, Layout>;
using Sums = wmma::fragment<wmma::accumulator, mma_side, mma_side, mma_side, float>;

// Rows are padded, so that the lanes' 16-byte accesses fall in different banks.
struct alignas(32) Staging {
    static constexpr int half_stride = 24;
    static constexpr int float_stride = 20;

    struct alignas(16) Eight {
        __half at[8];
    };
    using Halves = Eight[lanes::warp][half_stride / 8];

    Halves left;
    Halves right;
    lanes::Quad<float> sums[lanes::warp][float_stride / 4];

    __device__ static Staging& of_warp() {
        __shared__ Staging all[block_threads / lanes::warp];
        return all[threadIdx.x / lanes::warp];
    }

    // Zeros follow the values.
    template <int count>
    __device__ static void put(Eight* row, const float (&values)[count]) {
        GRADINA_UNROLL
        for (int part = 0; part < mma_side / 8; ++part) {
            Eight eight;
            GRADINA_UNROLL
            for (int k = 0; k < 8; ++k) eight.at[k] = __float2half(8 * part < count ? values[8 * part + k] : 0.0F);
            row[part] = eight;
        }
    }

    template <class Use, class Layout>
    __device__ static Factor<Use, Layout> tile(const Halves& rows, int first_row) {
        Factor<Use, Layout> factor;
        wmma::load_matrix_sync(factor, rows[first_row][0].at, half_stride);
        return factor;
    }

    __device__ void keep(const Sums& tile, int first_row) {
        wmma::store_matrix_sync(&sums[first_row][0].x, tile, float_stride, wmma::mem_row_major);
    }
};

}  // namespace gradina::gpu

template <>
struct gradina::kernels::Products<float> {
    using Staging = gpu::Staging;

    template <bool transposed, int rows, int columns>
    __device__ __forceinline__ static void multiply(const float* matrix, const float (&in)[columns],
                                                    float (&out)[rows]) {
        namespace wmma = gpu::wmma;
        Staging& staging = Staging::of_warp();
        const int lane = gpu::lane();
        const bool stored = lane / 2 < (transposed ? columns : rows);
        const auto* weights = reinterpret_cast<const Quad<float>*>(matrix) + 2 * lane;
        const Quad<float> a = stored ? weights[0] : Quad<float>{};
        const Quad<float> b = stored ? weights[1] : Quad<float>{};
        __syncwarp();  // the last product has been read
        staging.right[lane / 2][lane % 2] = {{__float2half(a.x), __float2half(a.y), __float2half(a.z),
                                              __float2half(a.w), __float2half(b.x), __float2half(b.y),
                                              __float2half(b.z), __float2half(b.w)}};
        Staging::put(staging.left[lane], in);
        __syncwarp();
        const auto factor =
            Staging::tile<wmma::matrix_b, std::conditional_t<transposed, wmma::row_major, wmma::col_major>>(
                staging.right, 0);
        GRADINA_UNROLL
        for (int first = 0; first < warp; first += gpu::mma_side) {
            gpu::Sums sums;
            wmma::fill_fragment(sums, 0.0F);
            wmma::mma_sync(sums, Staging::tile<wmma::matrix_a, wmma::row_major>(staging.left, first), factor, sums);
            staging.keep(sums, first);
        }
        __syncwarp();
        GRADINA_UNROLL
        for (int k = 0; k < rows; k += 4) {
            const Quad<float> four = staging.sums[lane][k / 4];
            out[k] = four.x;
            out[k + 1] = four.y;
            out[k + 2] = four.z;
            out[k + 3] = four.w;
        }
    }

    // The sum over the rays is the product's inner dimension.
    template <int rows, int columns, class Sink>
    __device__ __forceinline__ static void add_outer(int layer, const float (&by)[rows], const float (&in)[columns],
                                                     Sink& sink) {
        namespace wmma = gpu::wmma;
        Staging& staging = Staging::of_warp();
        const int lane = gpu::lane();
        __syncwarp();
        Staging::put(staging.left[lane], by);
        Staging::put(staging.right[lane], in);
        __syncwarp();
        gpu::Sums sums;
        wmma::fill_fragment(sums, 0.0F);
        GRADINA_UNROLL
        for (int first = 0; first < warp; first += gpu::mma_side) {
            wmma::mma_sync(sums, Staging::tile<wmma::matrix_a, wmma::col_major>(staging.left, first),
                           Staging::tile<wmma::matrix_b, wmma::row_major>(staging.right, first), sums);
        }
        staging.keep(sums, 0);
        __syncwarp();
        GRADINA_UNROLL
        for (int first = 0; first < rows * columns / 4; first += warp) {
            const int quad = first + lane;
            sink.add_to_shared_quad(layer / 4 + quad, staging.sums[quad / 4][quad % 4], true);
        }
    }
};

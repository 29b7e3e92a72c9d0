// The few SIMD operations that the compiler's vector extension cannot express well, for the instruction set of the
// file being compiled. Each set has its own namespace, so that nothing compiled for one is linked in for another.
#pragma once

#include "core/math/portable.h"

#if defined(__AVX2__)
#include <immintrin.h>
#endif

#if defined(__AVX512DQ__)
#define GRADINA_SIMD avx512
#elif defined(__AVX2__)
#define GRADINA_SIMD avx2
#else
#define GRADINA_SIMD portable
#endif

namespace gradina::lanes::GRADINA_SIMD::native {

using Four [[gnu::vector_size(16), gnu::may_alias]] = float;

#if defined(__AVX512DQ__)

constexpr int width = 16;
using Floats [[gnu::vector_size(64)]] = float;
using Ints [[gnu::vector_size(64)]] = int;

GRADINA_INLINE unsigned sign_bits(Ints a) { return _mm512_movepi32_mask(__m512i(a)); }
GRADINA_INLINE Floats sqrt(Floats a) { return _mm512_maskz_sqrt_ps(0xFFFF, a); }
GRADINA_INLINE Floats min(Floats a, Floats b) { return _mm512_maskz_min_ps(0xFFFF, a, b); }
GRADINA_INLINE Floats max(Floats a, Floats b) { return _mm512_maskz_max_ps(0xFFFF, a, b); }
GRADINA_INLINE Ints gather(const int* from, Ints index) {
    return Ints(_mm512_mask_i32gather_epi32(__m512i{}, 0xFFFF, __m512i(index), from, 4));
}
template <int a, int b, int c, int d>
GRADINA_INLINE Floats shuffle_fours(Floats x, Floats y) {
    return _mm512_maskz_shuffle_ps(0xFFFF, x, y, _MM_SHUFFLE(d, c, b, a));
}
template <class Part>
GRADINA_INLINE Floats join_fours(const Part& part) {
    const __m512 low = _mm512_insertf32x4(_mm512_zextps128_ps512(part(0)), part(1), 1);
    return _mm512_insertf32x4(_mm512_insertf32x4(low, part(2), 2), part(3), 3);
}

#elif defined(__AVX2__)

constexpr int width = 8;
using Floats [[gnu::vector_size(32)]] = float;
using Ints [[gnu::vector_size(32)]] = int;

GRADINA_INLINE unsigned sign_bits(Ints a) { return _mm256_movemask_ps(__m256(a)); }
GRADINA_INLINE Floats sqrt(Floats a) { return _mm256_sqrt_ps(a); }
GRADINA_INLINE Floats min(Floats a, Floats b) { return _mm256_min_ps(a, b); }
GRADINA_INLINE Floats max(Floats a, Floats b) { return _mm256_max_ps(a, b); }
GRADINA_INLINE Ints gather(const int* from, Ints index) {
    return Ints(_mm256_i32gather_epi32(from, __m256i(index), 4));
}
template <int a, int b, int c, int d>
GRADINA_INLINE Floats shuffle_fours(Floats x, Floats y) {
    return _mm256_shuffle_ps(x, y, _MM_SHUFFLE(d, c, b, a));
}
template <class Part>
GRADINA_INLINE Floats join_fours(const Part& part) {
    return _mm256_set_m128(part(1), part(0));
}

#else

constexpr int width = 4;
using Floats [[gnu::vector_size(16)]] = float;
using Ints [[gnu::vector_size(16)]] = int;

GRADINA_INLINE unsigned sign_bits(Ints a) { return (a[0] & 1) | (a[1] & 2) | (a[2] & 4) | (a[3] & 8); }
GRADINA_INLINE Floats sqrt(Floats a) {
    return Floats{__builtin_sqrtf(a[0]), __builtin_sqrtf(a[1]), __builtin_sqrtf(a[2]), __builtin_sqrtf(a[3])};
}
GRADINA_INLINE Floats min(Floats a, Floats b) { return a < b ? a : b; }
GRADINA_INLINE Floats max(Floats a, Floats b) { return a > b ? a : b; }
GRADINA_INLINE Ints gather(const int* from, Ints i) { return Ints{from[i[0]], from[i[1]], from[i[2]], from[i[3]]}; }
template <int a, int b, int c, int d>
GRADINA_INLINE Floats shuffle_fours(Floats x, Floats y) {
    return __builtin_shufflevector(x, y, a, b, 4 + c, 4 + d);
}
template <class Part>
GRADINA_INLINE Floats join_fours(const Part& part) {
    return part(0);
}

#endif

// Transposes the 4x4 matrices that lie side by side in four registers.
GRADINA_INLINE void transpose_fours(Floats (&rows)[4]) {
    const Floats a = shuffle_fours<0, 1, 0, 1>(rows[0], rows[1]);
    const Floats b = shuffle_fours<2, 3, 2, 3>(rows[0], rows[1]);
    const Floats c = shuffle_fours<0, 1, 0, 1>(rows[2], rows[3]);
    const Floats d = shuffle_fours<2, 3, 2, 3>(rows[2], rows[3]);
    rows[0] = shuffle_fours<0, 2, 0, 2>(a, c);
    rows[1] = shuffle_fours<1, 3, 1, 3>(a, c);
    rows[2] = shuffle_fours<0, 2, 0, 2>(b, d);
    rows[3] = shuffle_fours<1, 3, 1, 3>(b, d);
}

}  // namespace gradina::lanes::GRADINA_SIMD::native

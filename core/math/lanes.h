// The operations that kernels use on a lane type, for one lane: `float` in CUDA, `float` or `double` in tests.
// core/math/pack.h has the same for SIMD registers. A comparison gives a mask; combine masks with `both` and `either`.
#pragma once

#include <cmath>
#include <cstddef>
#include <type_traits>

#include "core/math/vec.h"

namespace gradina::lanes {

// Work is launched in multiples of a bundle, which is one AVX-512 register. A GPU's lanes branch together in warps.
constexpr int bundle = 16;
constexpr int warp = 32;

template <class F>
struct Traits {
    using Real = F;  // how one lane is stored
    using Int = int;
    using Mask = bool;
    static constexpr int width = 1;
    GRADINA_INLINE static int count_from(int first) { return first; }
    GRADINA_INLINE static F to_real(int value) { return static_cast<F>(value); }
    GRADINA_INLINE static F load(const F* from) { return *from; }
};

template <class F>
using Real = typename Traits<F>::Real;
template <class F>
using Int = typename Traits<F>::Int;
template <class F>
using Mask = typename Traits<F>::Mask;

// first, first + 1, ... across the lanes.
template <class F>
GRADINA_INLINE Int<F> count_from(int first) {
    return Traits<F>::count_from(first);
}

template <class F>
GRADINA_INLINE F to_real(Int<F> value) {
    return Traits<F>::to_real(value);
}

// One value per lane, from consecutive addresses.
template <class F>
GRADINA_INLINE F load(const Real<F>* from) {
    return Traits<F>::load(from);
}

// Four numbers that lie together in memory. They move as one, which is far cheaper than four gathers.
template <class T>
struct alignas(4 * sizeof(T) < 64 ? 4 * sizeof(T) : 64) Quad {
    T x, y, z, w;

    GRADINA_INLINE friend Quad operator+(const Quad& a, const Quad& b) {
        return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
    }
    GRADINA_INLINE friend Quad operator-(const Quad& a, const Quad& b) {
        return {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w};
    }
    GRADINA_INLINE friend Quad operator*(const Quad& a, const T& s) { return {a.x * s, a.y * s, a.z * s, a.w * s}; }
    GRADINA_INLINE friend T dot(const Quad& a, const Quad& b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
    [[nodiscard]] GRADINA_INLINE Vec3<T> xyz() const { return {x, y, z}; }
};

template <class T>
concept Number = std::is_arithmetic_v<T>;
template <class T>
using Same = std::type_identity_t<T>;

GRADINA_INLINE bool both(bool a, bool b) { return a && b; }
GRADINA_INLINE bool either(bool a, bool b) { return a || b; }

// Whether the mask is set in any lane that branches with this one.
GRADINA_INLINE bool any(bool mask) {
#ifdef GRADINA_IN_WARP
    return __any_sync(~0U, mask) != 0;
#else
    return mask;
#endif
}

template <Number T>
GRADINA_INLINE T select(bool mask, T yes, Same<T> no) {
    return mask ? yes : no;
}
template <Number T>
GRADINA_INLINE T min(T a, Same<T> b) {
    return a < b ? a : b;
}
template <Number T>
GRADINA_INLINE T max(T a, Same<T> b) {
    return a > b ? a : b;
}
template <Number T>
GRADINA_INLINE T sqrt(T a) {
    return std::sqrt(a);
}
// Rounds towards zero.
template <Number T>
GRADINA_INLINE int to_int(T a) {
    return static_cast<int>(a);
}

template <Number T>
GRADINA_INLINE void store(T* to, T value) {
    *to = value;
}
template <Number T>
GRADINA_INLINE void store(Quad<T>* to, const Quad<T>& value) {
    *to = value;
}
template <class T>
GRADINA_INLINE T gather(const T* from, int index) {
    return from[index];
}
// The 2x2 pixels from `index` on, row by row.
template <Number T>
GRADINA_INLINE Quad<T> gather_square(const T* from, int index, int row_length) {
    return {from[index], from[index + 1], from[index + row_length], from[index + row_length + 1]};
}

template <Number T>
GRADINA_INLINE T sum_of_lanes(T value) {
    return value;
}
// Calls `visit(index, four numbers)` for each live lane.
template <Number T, class Visit>
GRADINA_INLINE void for_each_lane(int index, const Quad<T>& value, bool live, const Visit& visit) {
    if (live) visit(index, value);
}
// Lanes may name the same index. Not atomic.
template <Number T>
GRADINA_INLINE void scatter_add(Quad<T>* to, int index, const Quad<T>& value, bool live) {
    if (live) to[index] = to[index] + value;
}

// Scrambles the bits of unsigned lanes (Chris Wellons' "lowbias32") and keeps 24 of them.
template <class Unsigned>
GRADINA_INLINE Unsigned scramble_bits(Unsigned x) {
    x = (x ^ (x >> 16)) * 0x7feb352dU;
    x = (x ^ (x >> 15)) * 0x846ca68bU;
    return (x ^ (x >> 16)) >> 8;
}
GRADINA_INLINE int scramble(int key, unsigned seed) {
    return static_cast<int>(scramble_bits(static_cast<unsigned>(key) + seed * 0x9e3779b9U));
}

// The rest holds for every lane type.

template <class M, class... More>
GRADINA_INLINE M both(M a, M b, M c, More... more) {
    return both(both(a, b), c, more...);
}
// A NaN becomes `low`, so a clamped index is always safe.
template <class T>
GRADINA_INLINE T clamp(T a, Same<T> low, Same<T> high) {
    return min(max(a, low), high);
}
template <class T>
GRADINA_INLINE T abs(T a) {
    return max(a, -a);
}
template <class T>
GRADINA_INLINE T square(T a) {
    return a * a;
}
template <class T, class F>
GRADINA_INLINE T mix(const T& a, const T& b, F fraction) {
    return a + (b - a) * fraction;
}
template <class M, class T>
GRADINA_INLINE Vec3<T> select(M mask, const Vec3<T>& yes, const Vec3<T>& no) {
    return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z)};
}
template <class M, class T>
GRADINA_INLINE Quad<T> select(M mask, const Quad<T>& yes, const Quad<T>& no) {
    return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z), select(mask, yes.w, no.w)};
}
// Uniform in [0, 1), and the same for the same key and seed on every back end.
template <class F>
GRADINA_INLINE F random_fraction(Int<F> key, unsigned seed) {
    return to_real<F>(scramble(key, seed)) * 0x1p-24F;
}

}  // namespace gradina::lanes

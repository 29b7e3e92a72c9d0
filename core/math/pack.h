// The operations of core/math/lanes.h on SIMD registers, as wide as the file's instruction set allows.
#pragma once

#include <cstring>

#include "core/math/lanes.h"
#include "core/math/simd.h"

namespace gradina::lanes::GRADINA_SIMD {

struct MaskPack {
    native::Ints v;

    MaskPack() = default;
    GRADINA_INLINE MaskPack(bool all) : v(native::Ints{} - (all ? 1 : 0)) {}
    GRADINA_INLINE MaskPack(native::Ints bits) : v(bits) {}

    GRADINA_INLINE friend MaskPack both(MaskPack a, MaskPack b) { return a.v & b.v; }
    GRADINA_INLINE friend MaskPack either(MaskPack a, MaskPack b) { return a.v | b.v; }
    GRADINA_INLINE friend MaskPack operator!(MaskPack a) { return ~a.v; }
    GRADINA_INLINE friend unsigned lane_bits(MaskPack a) { return native::sign_bits(a.v); }
    GRADINA_INLINE friend bool any(MaskPack a) { return lane_bits(a) != 0; }
};

template <class Scalar, class Register>
struct BasicPack {
    Register v;

    BasicPack() = default;
    GRADINA_INLINE BasicPack(Scalar all) : v(all - Register{}) {}
    GRADINA_INLINE BasicPack(Register lanes) : v(lanes) {}

    GRADINA_INLINE friend BasicPack operator+(BasicPack a, BasicPack b) { return a.v + b.v; }
    GRADINA_INLINE friend BasicPack operator-(BasicPack a, BasicPack b) { return a.v - b.v; }
    GRADINA_INLINE friend BasicPack operator*(BasicPack a, BasicPack b) { return a.v * b.v; }
    GRADINA_INLINE friend BasicPack operator/(BasicPack a, BasicPack b) { return a.v / b.v; }
    GRADINA_INLINE friend BasicPack operator-(BasicPack a) { return -a.v; }
    GRADINA_INLINE BasicPack& operator+=(BasicPack b) { return *this = *this + b; }
    GRADINA_INLINE BasicPack& operator-=(BasicPack b) { return *this = *this - b; }
    GRADINA_INLINE friend MaskPack operator<(BasicPack a, BasicPack b) { return a.v < b.v; }
    GRADINA_INLINE friend MaskPack operator>(BasicPack a, BasicPack b) { return a.v > b.v; }
    GRADINA_INLINE friend MaskPack operator<=(BasicPack a, BasicPack b) { return a.v <= b.v; }
    GRADINA_INLINE friend MaskPack operator>=(BasicPack a, BasicPack b) { return a.v >= b.v; }
    GRADINA_INLINE friend MaskPack operator==(BasicPack a, BasicPack b) { return a.v == b.v; }
    GRADINA_INLINE friend BasicPack select(MaskPack mask, BasicPack yes, BasicPack no) {
        return mask.v < 0 ? yes.v : no.v;
    }
    GRADINA_INLINE friend void store(Scalar* to, BasicPack a) { std::memcpy(to, &a.v, sizeof a.v); }
};

using Pack = BasicPack<float, native::Floats>;
using IntPack = BasicPack<int, native::Ints>;

GRADINA_INLINE Pack min(Pack a, Pack b) { return native::min(a.v, b.v); }
GRADINA_INLINE Pack max(Pack a, Pack b) { return native::max(a.v, b.v); }
GRADINA_INLINE Pack sqrt(Pack a) { return native::sqrt(a.v); }
GRADINA_INLINE IntPack to_int(Pack a) { return __builtin_convertvector(a.v, native::Ints); }
GRADINA_INLINE float sum_of_lanes(Pack a) {
    native::Four sum{};
    GRADINA_UNROLL
    for (int k = 0; k < native::width; k += 4) sum += native::Four{a.v[k], a.v[k + 1], a.v[k + 2], a.v[k + 3]};
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

GRADINA_INLINE IntPack min(IntPack a, IntPack b) { return a.v < b.v ? a.v : b.v; }
GRADINA_INLINE IntPack max(IntPack a, IntPack b) { return a.v > b.v ? a.v : b.v; }
GRADINA_INLINE IntPack operator&(IntPack a, int bits) { return a.v & bits; }
GRADINA_INLINE IntPack operator>>(IntPack a, int bits) { return a.v >> bits; }
GRADINA_INLINE IntPack scramble(IntPack key, unsigned seed) {
    using Unsigned [[gnu::vector_size(sizeof(native::Ints))]] = unsigned;
    return native::Ints(scramble_bits(Unsigned(key.v) + seed * 0x9e3779b9U));
}

// Indices parked in memory: reloading one costs less than pulling it out of a register.
struct LaneIndices {
    alignas(sizeof(IntPack)) unsigned at[native::width];

    GRADINA_INLINE explicit LaneIndices(IntPack index) {
        std::memcpy(at, &index.v, sizeof at);
        asm("" : "+m"(at));
    }
};

// The lanes' quads one by one.
class LaneQuads {
public:
    GRADINA_INLINE explicit LaneQuads(const Quad<Pack>& value) : rows_{value.x.v, value.y.v, value.z.v, value.w.v} {
        native::transpose_fours(rows_);
    }
    GRADINA_INLINE native::Four operator[](int lane) const {
        return reinterpret_cast<const native::Four*>(&rows_[lane & 3])[lane >> 2];
    }

private:
    native::Floats rows_[4];
};

// Gathers `four_of(lane)` from every lane.
template <class FourOf>
GRADINA_INLINE Quad<Pack> collect_quads(const FourOf& four_of) {
    native::Floats rows[4];
    GRADINA_UNROLL
    for (int row = 0; row < 4; ++row) rows[row] = native::join_fours([&](int part) { return four_of(4 * part + row); });
    native::transpose_fours(rows);
    return {rows[0], rows[1], rows[2], rows[3]};
}

GRADINA_INLINE IntPack gather(const int* from, IntPack index) { return native::gather(from, index.v); }
GRADINA_INLINE Pack gather(const float* from, IntPack index) {
    return native::Floats(gather(reinterpret_cast<const int*>(from), index).v);
}
GRADINA_INLINE Quad<Pack> gather(const Quad<float>* from, IntPack index) {
    const LaneIndices halves(index + index);  // an address can scale an index by 8, but not by 16
    const auto* start = reinterpret_cast<const double*>(from);
    return collect_quads([&](int lane) { return *reinterpret_cast<const native::Four*>(start + halves.at[lane]); });
}
GRADINA_INLINE Quad<IntPack> gather(const Quad<int>* from, IntPack index) {
    const Quad<Pack> bits = gather(reinterpret_cast<const Quad<float>*>(from), index);
    return {native::Ints(bits.x.v), native::Ints(bits.y.v), native::Ints(bits.z.v), native::Ints(bits.w.v)};
}
GRADINA_INLINE Quad<Pack> gather_square(const float* from, IntPack index, int row_length) {
    using Pair [[gnu::aligned(4), gnu::may_alias]] = double;
    using TwoPairs [[gnu::vector_size(16)]] = double;
    const LaneIndices indices(index);
    const float* below = from + row_length;
    return collect_quads([&](int lane) {
        return native::Four(TwoPairs{*reinterpret_cast<const Pair*>(from + indices.at[lane]),
                                     *reinterpret_cast<const Pair*>(below + indices.at[lane])});
    });
}
template <class Visit>
GRADINA_INLINE void for_each_lane(IntPack index, const Quad<Pack>& value, MaskPack live, const Visit& visit) {
    const LaneIndices indices(index);
    const LaneQuads quads(value);
    unsigned bits = lane_bits(live);
    if (bits == (1U << native::width) - 1) {
        GRADINA_UNROLL
        for (int lane = 0; lane < native::width; ++lane) visit(indices.at[lane], quads[lane]);
        return;
    }
    for (; bits != 0; bits &= bits - 1) visit(indices.at[__builtin_ctz(bits)], quads[__builtin_ctz(bits)]);
}
GRADINA_INLINE void scatter_add(Quad<float>* to, IntPack index, const Quad<Pack>& value, MaskPack live) {
    auto* start = reinterpret_cast<double*>(to);
    for_each_lane(index + index, value, live, [start](unsigned half, native::Four four) {
        *reinterpret_cast<native::Four*>(start + half) += four;
    });
}
GRADINA_INLINE void store(Quad<float>* to, const Quad<Pack>& value) {
    const LaneQuads quads(value);
    GRADINA_UNROLL
    for (int lane = 0; lane < native::width; ++lane) reinterpret_cast<native::Four*>(to)[lane] = quads[lane];
}

}  // namespace gradina::lanes::GRADINA_SIMD

namespace gradina::lanes {

template <>
struct Traits<GRADINA_SIMD::Pack> {
    using Real = float;
    using Int = GRADINA_SIMD::IntPack;
    using Mask = GRADINA_SIMD::MaskPack;
    static constexpr int width = GRADINA_SIMD::native::width;

    GRADINA_INLINE static Int count_from(int first) {
        GRADINA_SIMD::native::Ints lanes{};
        GRADINA_UNROLL
        for (int lane = 0; lane < width; ++lane) lanes[lane] = lane;
        return lanes + first;
    }
    GRADINA_INLINE static GRADINA_SIMD::Pack to_real(Int value) {
        return __builtin_convertvector(value.v, GRADINA_SIMD::native::Floats);
    }
    GRADINA_INLINE static GRADINA_SIMD::Pack load(const float* from) {
        GRADINA_SIMD::Pack result;
        std::memcpy(&result.v, from, sizeof result.v);
        return result;
    }
};

}  // namespace gradina::lanes

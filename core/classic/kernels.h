// The classic methods' own operators, for the CPU and CUDA alike. `width` is the number of features in an entry.
#pragma once

#include <bit>
#include <cstdint>
#include <variant>

#include "core/classic/grid.h"
#include "core/kernels/view.h"

// Marks a loop over an entry's features. GCC makes vector instructions of it only if it has not unrolled it first.
#ifdef __CUDACC__
#define GRADINA_EACH_FEATURE GRADINA_UNROLL
#else
#define GRADINA_EACH_FEATURE _Pragma("GCC unroll 1")
#endif

namespace gradina::classic {

// The eight entries round a point, and their trilinear weights.
struct Corners {
    int entry[8];
    float weight[8];

    GRADINA_INLINE Corners(const Level& level, float reach, const Vec3f& point) {
        const auto cells = static_cast<float>(level.cells);
        const unsigned side = level.cells + 1;
        const unsigned strides[3] = {1, level.hashed ? 2654435761U : side, level.hashed ? 805459861U : side * side};
        unsigned term[3][2];
        float share[3][2];
        GRADINA_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            const float place = lanes::clamp((point[axis] + reach) * (0.5F * cells / reach), 0.0F, cells);
            const int cell = lanes::min(static_cast<int>(place), level.cells - 1);
            term[axis][0] = cell * strides[axis];
            term[axis][1] = term[axis][0] + strides[axis];
            share[axis][1] = place - static_cast<float>(cell);
            share[axis][0] = 1 - share[axis][1];
        }
        GRADINA_UNROLL
        for (int k = 0; k < 8; ++k) {
            const unsigned x = term[0][k & 1], y = term[1][k >> 1 & 1], z = term[2][k >> 2];
            entry[k] = level.first + static_cast<int>(level.hashed ? (x ^ (y ^ z)) & (level.entries - 1) : x + (y + z));
            weight[k] = share[0][k & 1] * (share[1][k >> 1 & 1] * share[2][k >> 2]);
        }
    }
};

// One level's features at points. Items are points.
struct Encode {
    Level level;
    float reach;
    const float* values;
    const Vec3f* points;
    float* rows;  // at this level's first column
    int stride;

    template <int width, class Sink>
    GRADINA_INLINE void run(int item) const {
        const Corners corners(level, reach, points[item]);
        float sum[width] = {};
        GRADINA_UNROLL
        for (int k = 0; k < 8; ++k) {
            const float* entry = values + std::ptrdiff_t{corners.entry[k]} * width;
            for (int f = 0; f < width; ++f) sum[f] += corners.weight[k] * entry[f];
        }
        for (int f = 0; f < width; ++f) rows[std::ptrdiff_t{item} * stride + f] = sum[f];
    }
};

// Encode's derivative. It adds to, and marks, only the entries from `first` to `end`, which are its thread's.
struct Scatter {
    Level level;
    float reach;
    float* gradient;
    unsigned* marks;
    const Vec3f* points;
    const float* rows;
    int stride;
    int first, end;

    template <int width, class Sink>
    GRADINA_INLINE void run(int item) const {
        const Corners corners(level, reach, points[item]);
        float row[width];
        for (int f = 0; f < width; ++f) row[f] = rows[std::ptrdiff_t{item} * stride + f];
        GRADINA_UNROLL
        for (int k = 0; k < 8; ++k) {
            const auto entry = static_cast<unsigned>(corners.entry[k]);
            if (entry - first >= static_cast<unsigned>(end - first)) continue;
            float* target = gradient + std::ptrdiff_t{entry} * width;
            GRADINA_EACH_FEATURE
            for (int f = 0; f < width; ++f) Sink::add(target + f, corners.weight[k] * row[f]);
            Sink::mark(marks + entry / word_bits, 1U << entry % word_bits);
        }
    }
};

// Items are words.
struct CountMarks {
    const unsigned* marks;
    int* counts;

    template <int width, class Sink>
    GRADINA_INLINE void run(int item) const {
        counts[item] = Sink::count(marks[item]);
    }
};

// The next three visit marked entries. Their items are words, and `place` counts the marked entries before this one.
struct Marked {
    const unsigned* marks;
    const int* ends;  // per word, the marks up to its end; null if `place` is not needed
    float* gradient;
};

// Moves the gradient into rows of bfloat16, rounded to the nearest.
struct Pack : Marked {
    std::uint16_t* rows;

    template <int width>
    GRADINA_INLINE void visit(std::ptrdiff_t entry, std::ptrdiff_t place) const {
        for (int f = 0; f < width; ++f) {
            const auto bits = std::bit_cast<unsigned>(gradient[entry * width + f]);
            rows[place * width + f] = static_cast<std::uint16_t>((bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
        }
        for (int f = 0; f < width; ++f) gradient[entry * width + f] = 0;
    }
};

struct Unpack : Marked {
    const std::uint16_t* rows;

    template <int width>
    GRADINA_INLINE void visit(std::ptrdiff_t entry, std::ptrdiff_t place) const {
        for (int f = 0; f < width; ++f)
            gradient[entry * width + f] += std::bit_cast<float>(unsigned{rows[place * width + f]} << 16);
    }
};

// AdamW without bias correction. An entry whose gradient is all zero, or not finite, keeps its values and moments.
struct Update : Marked {
    float* values;
    float* mean;
    float* variance;
    float rate;
    float decay;

    template <int width>
    GRADINA_INLINE void visit(std::ptrdiff_t entry, std::ptrdiff_t /*place*/) const {
        const std::ptrdiff_t at = entry * width;
        float g[width], m[width], v[width], x[width];
        float size = 0;
        for (int f = 0; f < width; ++f) size += lanes::abs(g[f] = gradient[at + f]);
        if (size == 0) return;
        for (int f = 0; f < width; ++f) gradient[at + f] = 0;
        if (size != size || size > 1e15F) return;
        GRADINA_EACH_FEATURE
        for (int f = 0; f < width; ++f) {
            m[f] = lanes::mix(g[f], mean[at + f], 0.9F);
            v[f] = lanes::mix(g[f] * g[f], variance[at + f], 0.99F);
            x[f] = values[at + f] * (1 - rate * decay) - rate * m[f] / (lanes::sqrt(v[f]) + 1e-15F);
        }
        for (int f = 0; f < width; ++f) mean[at + f] = m[f];
        for (int f = 0; f < width; ++f) variance[at + f] = v[f];
        for (int f = 0; f < width; ++f) values[at + f] = x[f];
    }
};

// Uniform numbers between 0 and 1 that depend only on the seed and on `first` + item.
struct Noise {
    float* numbers;
    unsigned first;
    unsigned seed;

    template <int width, class Sink>
    GRADINA_INLINE void run(int item) const {
        numbers[item] = lanes::random_fraction<float>(static_cast<int>(first + item), seed);
    }
};

// A ray in the bounding sphere's frame, with what its pixel shows.
struct Sight {
    Vec3f origin;
    Vec3f direction;
    Vec3f colour;
    float usable;    // 1 or 0
    float backdrop;  // 1 if it is known to miss the subject
    float view;
};

// Draws pixels at random. A step's Nth ray is the same whichever rank draws it.
struct DrawRays {
    kernels::Photos photos;
    const int* views;
    int view_count;
    Vec3f extent;  // of the photos' lattice, which covers the region
    Vec3f centre;  // of the sphere, in the lattice
    float radius;
    int draws;
    unsigned first;
    unsigned seed;
    Sight* sights;

    template <int width, class Sink>
    GRADINA_INLINE void run(int item) const {
        constexpr int draws_past_masks = 8;
        for (int draw = 1; draw <= draws + draws_past_masks; ++draw) {
            const auto random = [&](int k) {
                return lanes::random_fraction<float>(static_cast<int>(first + item), seed + 3 * draw + k);
            };
            const int view = views[lanes::min(static_cast<int>(random(0) * view_count), view_count - 1)];
            const kernels::ViewGeometry& lens = photos.views[view];
            const kernels::Pixel<float> pixel{static_cast<int>(random(1) * lens.width) + 0.5F,
                                              static_cast<int>(random(2) * lens.height) + 0.5F};
            const kernels::Ray<float> ray = kernels::ray_through(lens, pixel);
            const kernels::PhotoColour<float> seen = kernels::photo_colour(photos, view, pixel);
            const bool usable = seen.shown || seen.backdrop;
            sights[item] = {(ray.origin - centre) / radius, ray.direction,           seen.colour, usable ? 1.0F : 0.0F,
                            seen.backdrop ? 1.0F : 0.0F,    static_cast<float>(view)};
            const kernels::Stretch<float> inside = kernels::inside_box(ray, extent);
            if (usable && (draw >= draws || inside.from < inside.to)) return;
        }
    }
};

using Kernel = std::variant<Encode, Scatter, CountMarks, Pack, Unpack, Update, Noise, DrawRays>;

template <class Kind>
constexpr bool visits_marks = std::is_base_of_v<Marked, Kind>;

// Calls `use.template operator()<width>(kind)` for the kernel's own type. Those without entries are made once.
template <class Use>
void with_kind(const Kernel& kernel, int width, const Use& use) {
    std::visit(
        [&]<class Kind>(const Kind& kind) {
            if constexpr (visits_marks<Kind> || requires { kind.level; }) {
                if (width == 8) return use.template operator()<8>(kind);
                if (width == 4) return use.template operator()<4>(kind);
            }
            use.template operator()<2>(kind);
        },
        kernel);
}

// A back end that is not the CPU's also has this.
class Launcher {
public:
    virtual ~Launcher() = default;
    virtual void launch(const Kernel& kernel, int width, int items) = 0;
};

// On the calling thread.
void run_on_cpu(const Kernel& kernel, int width, int first_item, int end_item);

}  // namespace gradina::classic

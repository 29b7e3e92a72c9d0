#include "core/classic/kernels.h"

namespace gradina::classic {
namespace {

struct PlainSink {
    GRADINA_INLINE static void add(float* to, float value) { *to += value; }
    GRADINA_INLINE static void mark(unsigned* word, unsigned bit) { *word |= bit; }
    GRADINA_INLINE static int count(unsigned word) { return __builtin_popcount(word); }
};

// The kernel is a copy, so that the compiler knows that no store changes it.
template <int width, class Kind>
GRADINA_INLINE void loop(const Kind kind, int first, int end) {
    for (int item = first; item < end; ++item) {
        if constexpr (visits_marks<Kind>) {
            unsigned word = kind.marks[item];
            int place = kind.ends != nullptr ? kind.ends[item] - PlainSink::count(word) : 0;
            for (; word != 0; word &= word - 1)
                kind.template visit<width>(std::ptrdiff_t{item} * word_bits + __builtin_ctz(word), place++);
        } else {
            kind.template run<width, PlainSink>(item);
        }
    }
}

#ifdef __x86_64__
template <int width, class Kind>
[[gnu::target("avx2,fma,bmi,bmi2,popcnt")]] void wide_loop(const Kind& kind, int first, int end) {
    loop<width>(kind, first, end);
}
#endif

}  // namespace

void run_on_cpu(const Kernel& kernel, int width, int first_item, int end_item) {
    with_kind(kernel, width, [&]<int features>(const auto& kind) {
#ifdef __x86_64__
        if (__builtin_cpu_supports("x86-64-v3")) return wide_loop<features>(kind, first_item, end_item);
#endif
        loop<features>(kind, first_item, end_item);
    });
}

}  // namespace gradina::classic

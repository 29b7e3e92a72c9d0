// Training on the processor.
#pragma once

#include <string_view>
#include <vector>

#include "core/train/training.h"

namespace gradina {

enum class Simd { scalar, portable, avx2, avx512 };

// The widest that this processor has.
Simd best_simd();
std::string_view name_of(Simd simd);

// `ranks` ranks that exchange data over memory, with `threads` threads each.
OpenRanks cpu_ranks(int ranks, int threads, Simd simd = best_simd());

// One rank in each process.
OpenRanks cpu_ranks(Processes& processes, int threads);

}  // namespace gradina

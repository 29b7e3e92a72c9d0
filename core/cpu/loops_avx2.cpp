#include "core/math/pack.h"

#include "core/cpu/loops_for.h"

namespace gradina::cpu {

const Loops avx2_loops = LoopsFor<lanes::GRADINA_SIMD::Pack>::loops;

}  // namespace gradina::cpu

#include "core/math/pack.h"

#include "core/cpu/loops_for.h"

namespace gradina::cpu {

const Loops portable_loops = LoopsFor<lanes::GRADINA_SIMD::Pack>::loops;

}  // namespace gradina::cpu

// One lane at a time, as a CUDA thread runs the kernels.
#include "core/cpu/loops_for.h"

namespace gradina::cpu {

const Loops scalar_loops = LoopsFor<float>::loops;

}  // namespace gradina::cpu

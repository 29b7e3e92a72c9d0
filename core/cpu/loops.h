// The kernels as plain functions, one set per instruction set.
#pragma once

#include <vector>

#include "core/kernels/all.h"

namespace gradina::cpu {

// Gradient for a brick of another section, held until that section's thread can add it.
struct Spill {
    float value[4];
    int index;
};

// One section's gradient, apart from what goes straight into its own bricks. Only the loops' thread touches it.
class alignas(64) SectionSums {
public:
    void reset(int shared_count);

    // Out of line, so that no standard container is compiled for a wider instruction set than the machine may have.
    [[nodiscard]] float* shared();
    [[nodiscard]] Spill* more_spills(int used, int& capacity);

    std::vector<float> shared_sums;
    std::vector<Spill> spills;
    int spill_count = 0;
};

struct Loops {
    void (*run)(const kernels::Kernel& kernel, int group, int first_item, int end_item);
    void (*descend)(const kernels::Descent& descent, const kernels::Section& section, SectionSums& sums);
    void (*update)(const kernels::UpdateBricks& kernel, int first_slot, int end_slot);
};

extern const Loops scalar_loops;
extern const Loops portable_loops;
extern const Loops avx2_loops;
extern const Loops avx512_loops;

}  // namespace gradina::cpu

#include "core/cpu/loops.h"

#include <algorithm>

namespace gradina::cpu {

void SectionSums::reset(int shared_count) {
    shared_sums.assign(shared_count, 0);
    spill_count = 0;
}

float* SectionSums::shared() { return shared_sums.data(); }

Spill* SectionSums::more_spills(int used, int& capacity) {
    spills.resize(std::max<std::size_t>(spills.size(), 2 * used + 1024));
    capacity = static_cast<int>(spills.size());
    return spills.data();
}

}  // namespace gradina::cpu

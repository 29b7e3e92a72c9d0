#include "core/classic/grid.h"

#include <algorithm>

namespace gradina::classic {

Grid make_grid(int levels, int coarsest, int finest, int table_bits, int features, double reach) {
    Grid grid{.level_count = levels, .features = features, .reach = static_cast<float>(reach)};
    for (int k = 0; k < levels; ++k) {
        const double cells =
            std::round(coarsest * std::pow(1.0 * finest / coarsest, 1.0 * k / std::max(levels - 1, 1)));
        const double points = std::ceil(std::pow(cells + 1, 3) / word_bits) * word_bits;
        const double most = 1 << table_bits;
        grid.levels[k] = {static_cast<int>(cells), grid.entries(k), static_cast<int>(std::min(points, most)),
                          points > most};
    }
    return grid;
}

Grid distance_grid(const Recipe& r) {
    return make_grid(r.levels, r.coarsest, r.finest, r.table_bits, r.features, r.reach);
}

}  // namespace gradina::classic

#include "core/solve/nearest.h"

#include <algorithm>
#include <cassert>
#include <numeric>

namespace gradina {
namespace {

constexpr int dimensions = Descriptor().size();
constexpr int queries_per_panel = 32;
constexpr int tile_rows = 6;
constexpr float no_score = 1e30F;

struct Candidate {
    std::array<float, dimensions> values{};
    float half_square = no_score;
};

// Queries side by side. A score is half the squared distance, less half the query's own square.
struct alignas(64) Panel {
    using Row = std::array<float, queries_per_panel>;
    std::array<Row, dimensions> values{};
    Row best{};
    Row second{};
    Row index{};
};

using Floats4 = float __attribute__((vector_size(16)));
using Floats8 = float __attribute__((vector_size(32)));
using Floats16 = float __attribute__((vector_size(64)));

// Six candidates by two vectors of queries: twelve sums, which stay in registers at each vector width.
template <class Floats>
[[gnu::always_inline]] inline void search(Panel& panel, std::span<const Candidate> candidates) {
    constexpr int lanes = sizeof(Floats) / sizeof(float);
    for (int column = 0; column < queries_per_panel; column += 2 * lanes) {
        const auto at = [column](Panel::Row& row) { return reinterpret_cast<Floats*>(&row[column]); };
        Floats* best = at(panel.best);
        Floats* second = at(panel.second);
        Floats* index = at(panel.index);
        for (std::size_t first = 0; first < candidates.size(); first += tile_rows) {
            Floats sums[2 * tile_rows] = {};
            for (int d = 0; d < dimensions; ++d) {
#pragma GCC unroll 12
                for (int i = 0; i < 2 * tile_rows; ++i)
                    sums[i] += at(panel.values[d])[i % 2] * candidates[first + i / 2].values[d];
            }
#pragma GCC unroll 12
            for (int i = 0; i < 2 * tile_rows; ++i) {
                const std::size_t candidate = first + i / 2;
                const int half = i % 2;
                const Floats score = candidates[candidate].half_square - sums[i];
                const Floats loser = score < best[half] ? best[half] : score;
                second[half] = loser < second[half] ? loser : second[half];
                index[half] = score < best[half] ? Floats{} + static_cast<float>(candidate) : index[half];
                best[half] = score < best[half] ? score : best[half];
            }
        }
    }
}

[[gnu::target("avx512f")]] void search_avx512(Panel& panel, std::span<const Candidate> candidates) {
    search<Floats16>(panel, candidates);
}

[[gnu::target("avx2,fma")]] void search_avx2(Panel& panel, std::span<const Candidate> candidates) {
    search<Floats8>(panel, candidates);
}

void search_widest(Panel& panel, std::span<const Candidate> candidates) {
    if (__builtin_cpu_supports("avx512f")) {
        search_avx512(panel, candidates);
    } else if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        search_avx2(panel, candidates);
    } else {
        search<Floats4>(panel, candidates);
    }
}

float squared_length(const Descriptor& descriptor) {
    return static_cast<float>(std::inner_product(descriptor.begin(), descriptor.end(), descriptor.begin(), 0));
}

}  // namespace

std::vector<Nearest> find_nearest(std::span<const Descriptor> queries, std::span<const Descriptor> candidates) {
    assert(!candidates.empty());
    std::vector<Candidate> padded((candidates.size() + tile_rows - 1) / tile_rows * tile_rows);
    for (std::size_t i = 0; i < candidates.size(); ++i) {
        std::ranges::copy(candidates[i], padded[i].values.begin());
        padded[i].half_square = squared_length(candidates[i]) / 2;
    }
    std::vector<Nearest> result;
    result.reserve(queries.size());
    for (Panel panel; result.size() < queries.size();) {
        const auto batch =
            queries.subspan(result.size(), std::min<std::size_t>(queries_per_panel, queries.size() - result.size()));
        for (std::size_t q = 0; q < batch.size(); ++q) {
            for (int d = 0; d < dimensions; ++d) panel.values[d][q] = batch[q][d];
        }
        panel.best.fill(no_score);
        panel.second.fill(no_score);
        search_widest(panel, padded);
        for (std::size_t q = 0; q < batch.size(); ++q) {
            const float own = squared_length(batch[q]);
            result.push_back({static_cast<int>(panel.index[q]), own + 2 * panel.best[q], own + 2 * panel.second[q]});
        }
    }
    return result;
}

}  // namespace gradina

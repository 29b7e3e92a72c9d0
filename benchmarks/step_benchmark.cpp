// Times the training step in each instruction set and thread count, from the same half-trained model of a generated
// scene. The configurations take turns, so that a change in the machine's speed falls on all alike.
#include <algorithm>
#include <cstdio>
#include <deque>

#include "core/base/system.h"
#include "core/cpu/cpu_ranks.h"
#include "tests/support/temp_folder.h"
#include "tools/synthetic/scene.h"

#ifdef GRADINA_CUDA
#include "gpu/gpu_ranks.h"
#endif

namespace gradina {
namespace {

std::vector<OpenRanks> configurations() {
    std::vector<OpenRanks> result;
    for (const Simd simd : {Simd::scalar, Simd::portable, Simd::avx2, Simd::avx512}) {
        if (simd <= best_simd()) result.push_back(cpu_ranks(1, 1, simd));
    }
    for (int threads = 2; threads <= core_count(); threads *= 2) {
        result.push_back(cpu_ranks(1, threads));
        result.push_back(cpu_ranks(threads, 1));
    }
#ifdef GRADINA_CUDA
    if (!list_gpus().empty()) result.push_back(gpu_ranks({0}));
    if (list_gpus().size() > 1) result.push_back(gpu_ranks(OpenRanks{list_gpus()}.all()));
#endif
    return result;
}

void run() {
    const Scene scene = synthetic::make_scene({.views = 40, .width = 640, .height = 480, .samples = 1});
    const TrainOptions options{.quality = Quality::draft, .rays_per_batch = default_rays_per_batch};
    const TempFolder folder;
    {
        Training training(scene, options, cpu_ranks(1, core_count()));
        training.start({});
        while (training.totals().progress < 0.55) training.step();
        training.save(folder / "model");
    }
    std::deque<Training> runs;
    for (const OpenRanks& ranks : configurations()) runs.emplace_back(scene, options, ranks).restore(folder / "model");

    constexpr int rounds = 9;
    constexpr int steps_per_round = 40;
    std::vector<std::vector<double>> rates(runs.size());
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t k = 0; k < runs.size(); ++k) {
            const TrainTotals before = runs[k].totals();
            for (int step = 0; step < steps_per_round; ++step) runs[k].step();
            rates[k].push_back(static_cast<double>(runs[k].totals().rays - before.rays) /
                               (runs[k].totals().seconds - before.seconds));
        }
    }
    std::printf("%-44s %16s %14s\n", "Median of 9 rounds of 40 steps", "million rays/s", "times scalar");
    for (std::size_t k = 0; k < runs.size(); ++k) {
        std::ranges::sort(rates[k]);
        std::printf("%-44s %16.3f %14.2f\n", runs[k].devices().c_str(), rates[k][rounds / 2] / 1e6,
                    rates[k][rounds / 2] / rates[0][rounds / 2]);
    }
}

}  // namespace
}  // namespace gradina

int main() try { gradina::run(); } catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}

#include "core/cpu/cpu_ranks.h"

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <numeric>

#include "core/base/format.h"
#include "core/base/stopwatch.h"
#include "core/base/thread_pool.h"
#include "core/cpu/loops.h"
#include "core/train/processes.h"
#include "core/train/rank.h"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace gradina {
namespace {

using namespace kernels;

// LibTorch's OpenMP threads would spin for 200 ms after each operator, on the cores that the kernels need. The
// setting is read when the first operator runs.
[[maybe_unused]] const int openmp_sleeps = setenv("OMP_WAIT_POLICY", "passive", 0);

// Asks LibTorch for huge pages: the kernels' gathers would otherwise spend much of their time on address translation.
[[maybe_unused]] const int huge_pages = setenv("THP_MEM_ALLOC_ENABLE", "1", 0);

// Adam's moments fade through the denormal numbers, which cost many processors a hundred cycles each.
class FlushDenormals {
#ifdef __x86_64__
public:
    FlushDenormals() { _mm_setcsr(saved_ | 0x8040); }
    FlushDenormals(const FlushDenormals&) = delete;
    FlushDenormals& operator=(const FlushDenormals&) = delete;
    ~FlushDenormals() { _mm_setcsr(saved_); }

private:
    unsigned saved_ = _mm_getcsr();
#endif
};

class CpuBackend final : public Backend {
public:
    CpuBackend(int threads, Simd simd)
        : pool_(threads),
          simd_(simd),
          loops_(*std::array{&cpu::scalar_loops, &cpu::portable_loops, &cpu::avx2_loops,
                             &cpu::avx512_loops}[static_cast<int>(simd)]) {}

    [[nodiscard]] c10::Device device() const override { return c10::kCPU; }
    [[nodiscard]] std::string name() const override {
        return formatted("CPU, {} thread{}, {}", pool_.size(), pool_.size() == 1 ? "" : "s", name_of(simd_));
    }
    [[nodiscard]] int sections() const override { return std::max(8, 2 * pool_.size()); }

    DeviceReading read() override {
        return {.utilisation = busy_seconds_.exchange(0) / (since_reading_.lap() * pool_.size())};
    }

    [[nodiscard]] int threads() const override { return pool_.size(); }
    void share_out(int count, const std::function<void(int index)>& body) override { for_each(count, body); }

    void run(const Kernel& kernel, int groups, int items) override {
        constexpr int piece = 2048;
        const int pieces = (items + piece - 1) / piece;
        for_each(groups * pieces, [&](int task) {
            const int first = task % pieces * piece;
            loops_.run(kernel, task / pieces, first, std::min(first + piece, items));
        });
    }

    void descend(const Descent& descent, std::span<const Section> sections) override {
        const int count = static_cast<int>(sections.size());
        sums_.resize(count);
        seconds_.resize(count);
        // The sections that were slowest last time go first, so that the threads finish together.
        std::vector<int> order(count);
        std::ranges::iota(order, 0);
        std::ranges::sort(order, std::greater(), [&](int k) { return seconds_[k]; });
        for_each(count, [&](int turn) {
            const int k = order[turn];
            const Stopwatch watch;
            sums_[k].reset(descent.shared_count);
            loops_.descend(descent, sections[k], sums_[k]);
            seconds_[k] = watch.seconds();
        });
        for_each(pool_.size(), [&](int part) { gather_sums(descent, sections, part); });
    }

    void update(const UpdateBricks& kernel, std::span<const Section> sections) override {
        constexpr int parts = 2;
        for_each(static_cast<int>(sections.size()) * parts, [&](int task) {
            const Section& section = sections[task / parts];
            const auto slot = [&](int part) {
                return section.first_due + (section.end_due - section.first_due) * part / parts;
            };
            loops_.update(kernel, slot(task % parts), slot(task % parts + 1));
        });
    }

private:
    template <class Body>
    void for_each(int count, const Body& body) {
        pool_.for_each(count, [&](int index, int /*worker*/) {
            [[maybe_unused]] const FlushDenormals flush;
            const double before = own_cpu_seconds();
            body(index);
            busy_seconds_ += own_cpu_seconds() - before;
        });
    }

    // Each thread takes some of the targets, and the sections in order, so the sums do not depend on timing.
    void gather_sums(const Descent& descent, std::span<const Section> sections, int part) const {
        const int parts = pool_.size();
        const int first = descent.shared_count * part / parts;
        const int end = descent.shared_count * (part + 1) / parts;
        const int low = part == 0 ? first_stored_slot * brick_quads
                                  : sections[sections.size() * part / parts].first_owned * brick_quads;
        const int high =
            part + 1 == parts ? INT_MAX : sections[sections.size() * (part + 1) / parts].first_owned * brick_quads;
        for (const cpu::SectionSums& sums : sums_) {
            for (int k = first; k < end; ++k) descent.shared_gradient[k] += sums.shared_sums[k];
            for (const cpu::Spill& spill : std::span(sums.spills).first(sums.spill_count)) {
                if (spill.index < low || spill.index >= high) continue;
                Quad<float>& sum = descent.lattice_gradient[spill.index];
                sum = sum + Quad<float>{spill.value[0], spill.value[1], spill.value[2], spill.value[3]};
            }
        }
    }

    ThreadPool pool_;
    Simd simd_;
    const cpu::Loops& loops_;
    std::vector<cpu::SectionSums> sums_;
    std::vector<double> seconds_;           // that each section last took
    std::atomic<double> busy_seconds_ = 0;  // of processor time in kernels, since the last reading
    Stopwatch since_reading_;
};

}  // namespace

Simd best_simd() {
#ifdef __x86_64__
    if (__builtin_cpu_supports("x86-64-v4")) return Simd::avx512;
    if (__builtin_cpu_supports("x86-64-v3")) return Simd::avx2;
#endif
    return Simd::portable;
}

std::string_view name_of(Simd simd) {
    return std::array{"scalar", "4 lanes", "AVX2", "AVX-512"}[static_cast<int>(simd)];
}

OpenRanks cpu_ranks(int ranks, int threads, Simd simd) {
    OpenRanks devices{.link = [](int, int) { return "Memory"; }};
    for (int rank = 0; rank < ranks; ++rank)
        devices.names.push_back(ranks == 1 ? "CPU" : formatted("CPU rank {}", rank));
    devices.open = [=](const std::vector<int>& chosen) {
        std::vector<Rank> result;
        for (auto& collective : make_memory_collectives(static_cast<int>(chosen.size())))
            result.push_back({std::make_unique<CpuBackend>(threads, simd), std::move(collective)});
        return result;
    };
    return devices;
}

OpenRanks cpu_ranks(Processes& processes, int threads) {
    OpenRanks devices = cpu_ranks(processes.size(), threads);
    devices.processes = &processes;
    devices.link = [](int, int) { return "MPI"; };
    devices.open = [&processes, threads](const std::vector<int>& /*chosen*/) {
        std::vector<Rank> own;
        own.push_back({std::make_unique<CpuBackend>(threads, best_simd()), make_process_collective(processes)});
        return own;
    };
    return devices;
}

}  // namespace gradina

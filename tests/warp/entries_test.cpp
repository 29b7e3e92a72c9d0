// Runs the GPU's own kernels, with their warps and tensor cores emulated.
// clang-format off
#include "tests/warp/emulated_cuda.h"
#include "gpu/entries.h"
// clang-format on

#include <gtest/gtest.h>

#include "core/base/error.h"
#include "core/cpu/cpu_ranks.h"
#include "core/train/device_check.h"
#include "core/train/rank.h"

namespace gradina::gpu {
namespace {

void emulate(unsigned blocks, unsigned rows, const std::function<void()>& thread) {
    EmulatedWarp warp;
    for (blockIdx.y = 0; blockIdx.y < rows; ++blockIdx.y) {
        for (blockIdx.x = 0; blockIdx.x < blocks; ++blockIdx.x) {
            for (unsigned first = 0; first < block_threads; first += EmulatedWarp::size) {
                if (!warp.run(first, thread)) throw DeviceFault("a warp's lanes go different ways");
            }
        }
    }
}

class EmulatedGpu final : public Backend {
public:
    [[nodiscard]] c10::Device device() const override { return c10::kCPU; }
    [[nodiscard]] std::string name() const override { return "Emulated GPU"; }
    [[nodiscard]] int sections() const override { return sections_per_step; }
    DeviceReading read() override { return {}; }

    void run(const Kernel& kernel, int groups, int items) override {
        std::visit(
            [&](const auto& kind) { emulate(blocks_for(groups, items), 1, [&] { run_items(kind, groups, items); }); },
            kernel);
    }
    void descend(const Descent& descent, std::span<const Section> given) override {
        const Sections all(given);
        emulate(blocks_for(all.most_draws, bundle), sections_per_step, [&] { train_rays(descent, all); });
        emulate(blocks_for(all.most_due, brick_points), sections_per_step, [&] { regularise(descent, all); });
    }
    void update(const UpdateBricks& kernel, std::span<const Section> given) override {
        const Sections all(given);
        emulate(blocks_for(all.most_due, UpdateBricks::items), sections_per_step, [&] { update_bricks(kernel, all); });
    }
};

TEST(EmulatedGpu, PassesTheFirstUseCheck) {
    OpenRanks devices{.names = {"Emulated GPU"}};
    devices.open = [](const std::vector<int>& /*chosen*/) {
        std::vector<Rank> ranks;
        ranks.push_back({std::make_unique<EmulatedGpu>(), std::move(make_memory_collectives(1).front())});
        return ranks;
    };
    EXPECT_EQ(check_devices(devices, cpu_ranks(1, 1)).front(), std::nullopt);
}

}  // namespace
}  // namespace gradina::gpu

#include "gpu/gpu_ranks.h"

#include <gtest/gtest.h>

#include "core/base/error.h"
#include "core/classic/methods.h"
#include "core/cpu/cpu_ranks.h"
#include "core/train/device_check.h"
#include "tests/support/temp_folder.h"
#include "tests/support/trained.h"

namespace gradina {
namespace {

double error_after_training(const OpenRanks& ranks) {
    Training training(small_scene(), {.quality = Quality::draft}, ranks);
    training.start({});
    train_until(training, 1);
    return field_error(training.surface());
}

TEST(GpuRanks, AGpuThatIsNotThereIsAnError) {
    EXPECT_THROW(Training(small_scene(), {}, gpu_ranks({static_cast<int>(list_gpus().size())})), Error);
}

TEST(GpuRanks, EveryGpuPassesItsFirstUseCheck) {
    if (list_gpus().empty()) GTEST_SKIP() << "needs a GPU";
    for (const auto& refusal : check_devices(gpu_ranks(OpenRanks{list_gpus()}.all()), cpu_ranks(1, 2)))
        EXPECT_EQ(refusal, std::nullopt);
}

TEST(GpuRanks, AReleasedGpuGetsItsMemoryBack) {
    if (list_gpus().empty()) GTEST_SKIP() << "needs a GPU";
    const auto memory_used = [](const Training& training) {
        return training.performance().devices[0].reading.memory_used.value();
    };
    Training first(small_scene(), {}, gpu_ranks({0}));
    Training second(small_scene(), {}, gpu_ranks({0}));
    for (Training* training : {&first, &second}) training->start({});
    second.step();
    const double both = memory_used(second);
    second.set_devices(cpu_ranks(1, 2));
    first.step();
    EXPECT_LT(memory_used(first), both);
}

TEST(GpuRanks, TrainsTheClassicMethodsAsTheCpuDoes) {
    if (list_gpus().empty()) GTEST_SKIP() << "needs a GPU";
    for (const MethodKind method : {MethodKind::neuralangelo, MethodKind::bakedangelo}) {
        const auto surface = [&](const OpenRanks& ranks, int steps) {
            Training training(small_scene(),
                              {.rays_per_batch = 256, .method = method, .settings = {{"max_iter", "100"}}},
                              cpu_ranks(1, 2), make_any_method);
            training.start({});
            training.set_devices(ranks);
            for (int step = 0; step < steps; ++step) training.step();
            return training.surface({48});
        };
        const SurfaceField expected = surface(cpu_ranks(1, 2), 10);
        EXPECT_LT(field_difference(surface(gpu_ranks(OpenRanks{list_gpus()}.all()), 10), expected),
                  0.2 * field_difference(surface(cpu_ranks(1, 2), 0), expected));
    }
}

TEST(GpuRanks, TrainsAsTheCpuDoes) {
    if (list_gpus().empty()) GTEST_SKIP() << "needs a GPU";
    const TempFolder folder;
    const OpenRanks cpu = cpu_ranks(1, 2);
    save_half_trained(cpu, folder / "saved");
    const SurfaceField expected = surface_after(12, cpu, folder / "saved");
    const double change = field_difference(expected, surface_after(0, cpu, folder / "saved"));
    EXPECT_LT(field_difference(expected, surface_after(12, gpu_ranks({0}), folder / "saved")), change / 10);
    EXPECT_LT(error_after_training(gpu_ranks({0})), 1.2 * error_after_training(cpu));
}

TEST(GpuRanks, TwoGpusFindTheSameShapeAsOne) {
    if (list_gpus().size() < 2) GTEST_SKIP() << "needs two GPUs";
    EXPECT_LT(error_after_training(gpu_ranks({0, 1})), 1.2 * error_after_training(gpu_ranks({0})));
}

}  // namespace
}  // namespace gradina

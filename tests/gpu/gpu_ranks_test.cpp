#include "gpu/gpu_ranks.h"

#include <gtest/gtest.h>
#include <sys/stat.h>

#include <thread>

#include "core/base/error.h"
#include "core/base/subprocess.h"
#include "core/classic/methods.h"
#include "core/cpu/cpu_ranks.h"
#include "core/train/device_check.h"
#include "core/train/followers.h"
#include "tests/support/piped_processes.h"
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

// How far ten steps on two sets of ranks end apart, as a share of the way that they go.
double classic_disagreement(MethodKind method, const OpenRanks& ranks, const OpenRanks& trusted) {
    const TempFolder folder;
    const TrainOptions options{.rays_per_batch = 256, .method = method, .settings = {{"max_iter", "100"}}};
    Training first(small_scene(), options, cpu_ranks(1, 2), make_any_method);
    first.start({});
    first.save(folder / "saved");
    const auto surface = [&](const OpenRanks& devices) {
        Training training(small_scene(), options, devices, make_any_method);
        training.restore(folder / "saved");
        for (int step = 0; step < 10; ++step) training.step();
        return training.surface({48});
    };
    const SurfaceField expected = surface(trusted);
    return field_difference(surface(ranks), expected) / field_difference(first.surface({48}), expected);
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
    for (const MethodKind method : {MethodKind::neuralangelo, MethodKind::bakedangelo})
        EXPECT_LT(classic_disagreement(method, gpu_ranks(OpenRanks{list_gpus()}.all()), cpu_ranks(1, 2)), 0.2);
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

// NCCL allows two ranks on one GPU only if it takes them to be on two machines.
TEST(GpuRanks, TwoProcessesTrainOverNccl) {
    if (list_gpus().empty()) GTEST_SKIP() << "needs a GPU";
    const TempFolder folder;
    for (const char* pipe : {"0", "1"}) ASSERT_EQ(mkfifo((folder / pipe).c_str(), 0600), 0);
    setenv("NCCL_SOCKET_IFNAME", "lo", 1);
    const std::jthread follower([&] {
        EXPECT_EQ(run_program({GRADINA_GPU_FOLLOWER, folder.path()},
                              [](std::string_view line) { std::cerr << line << '\n'; }, {}, {"NCCL_HOSTID=other"}),
                  0);
    });
    PipedProcesses processes(0, folder.path());
    const OpenRanks both = gpu_ranks(processes, 0);
    EXPECT_LT(error_after_training(both), 1.2 * error_after_training(gpu_ranks({0})));
    EXPECT_LT(classic_disagreement(MethodKind::neuralangelo, both, cpu_ranks(2, 1)), 0.2);
    dismiss_followers(processes);
}

}  // namespace
}  // namespace gradina

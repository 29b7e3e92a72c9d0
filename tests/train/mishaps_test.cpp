// Too little memory, and numbers that are not numbers.
#include <gmock/gmock.h>

#include "core/base/error.h"
#include "core/cpu/cpu_ranks.h"
#include "core/train/checkpoint_file.h"
#include "core/train/memory_plan.h"
#include "core/train/schedule.h"
#include "tests/support/impaired.h"
#include "tests/support/temp_folder.h"
#include "tests/support/trained.h"

namespace gradina {
namespace {

using testing::HasSubstr;

// Fine enough for the last level to have a smaller voxel than the first.
const Scene& detailed_scene() {
    static const Scene scene = synthetic::make_scene({.views = 16, .width = 400, .height = 300, .samples = 1});
    return scene;
}

const TrainOptions in_a_hurry{.quality = Quality::draft, .rays_per_batch = 1 << 16};

std::string sentences_of(Training& training) {
    std::string text;
    for (const Event& event : training.take_events()) text += event.sentence;
    return text;
}

OpenRanks with_memory(double bytes) {
    return impaired_by(cpu_ranks(1, 2), 0, [=](ImpairedBackend& backend) { backend.spare = bytes; });
}

TEST(Mishaps, MemoryIsPlannedBeforeTheStart) {
    const Scene& scene = detailed_scene();
    EXPECT_THAT([&] { Training(scene, in_a_hurry, with_memory(1e6)).start({}); },
                testing::ThrowsMessage<Error>(HasSubstr("GB of memory")));
    const double coarsest = coarsest_voxel(scene);
    const double area = 1e5 * coarsest * coarsest;
    EXPECT_EQ(finest_voxel_within(1e8, scene, area), coarsest);
    EXPECT_NEAR(finest_voxel_within(5e8, scene, area) / coarsest, 0.66, 0.05);
    EXPECT_LE(finest_voxel_within(1e12, scene, area), pixel_footprint(scene));
}

TEST(Mishaps, ARunThatRunsOutOfMemoryGoesOnWithLessDetail) {
    const auto failures = std::make_shared<std::atomic<int>>(0);
    const auto run_out = [failures](const kernels::Kernel& /*kernel*/) {
        if (failures->exchange(0) > 0) throw std::bad_alloc();
    };
    Training training(detailed_scene(), in_a_hurry,
                      impaired_by(cpu_ranks(2, 1), 1, [=](ImpairedBackend& backend) { backend.before_run = run_out; }));
    training.start({});
    train_until(training, 0.6);
    const float voxel = training.surface().voxel;
    *failures = 1;
    train_until(training, 1);
    EXPECT_THAT(sentences_of(training), HasSubstr("ran out of memory, so training goes on with less detail"));
    EXPECT_GT(training.surface().voxel, 1.05 * voxel);
    EXPECT_THAT(training.devices(), HasSubstr("2 ranks"));
    EXPECT_LT(field_error(training.surface()), 0.5);
}

TEST(Mishaps, AGradientThatIsNotANumberIsSkipped) {
    const auto poisoned = [step = std::make_shared<int>(0)](const kernels::Descent& descent, const Descend& descend) {
        descend(descent);
        if (++*step % 20 != 0) return;
        std::fill_n(descent.shared_gradient, descent.shared_count, NAN);
        std::fill_n(descent.lattice_gradient, 20 * kernels::brick_quads, lanes::Quad<float>{NAN, NAN, INFINITY, NAN});
    };
    Training training(small_scene(), {.quality = Quality::draft}, impaired(cpu_ranks(1, 2), 0, poisoned));
    training.start({});
    while (!training.finished()) ASSERT_TRUE(std::isfinite(training.step().loss));
    const TempFolder folder;
    training.save(folder / "saved");
    EXPECT_LT(field_error(training.surface()), 0.5);
}

TEST(Mishaps, AValueThatIsNotANumberIsNeverSaved) {
    const TempFolder folder;
    for (const float value : {NAN, INFINITY, -INFINITY}) {
        const at::Tensor values = zeros_on(at::kCPU, {1000}, at::kHalf);
        values[777] = value;
        EXPECT_THROW(checkpoint_writer("", {values})(folder / "saved"), Error);
    }
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(Mishaps, AStopBeforeAChangeOfLevelAndOfRanksCostsNoAccuracy) {
    const TrainOptions options{.quality = Quality::draft, .rays_per_batch = default_rays_per_batch};
    const TempFolder folder;
    Training whole(small_scene(), options, cpu_ranks(1, 2));
    whole.start({});
    train_until(whole, 0.45);
    whole.save(folder / "saved");
    train_until(whole, 1);
    Training continued(small_scene(), options, cpu_ranks(2, 1));
    continued.restore(folder / "saved");
    train_until(continued, 1);
    EXPECT_LT(field_error(continued.surface()), 1.15 * field_error(whole.surface()));
}

}  // namespace
}  // namespace gradina

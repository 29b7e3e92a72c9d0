#include <gmock/gmock.h>

#include <random>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/cpu/cpu_ranks.h"
#include "tests/support/own_image.h"
#include "tests/support/temp_folder.h"
#include "tests/support/trained.h"

namespace gradina {
namespace {

const TrainOptions draft{.quality = Quality::draft};
constexpr double good_error = 0.5;  // in pixels

TEST(Training, FindsTheShapeAndDrawsIt) {
    const Scene& scene = small_scene();
    Training training(scene, draft, cpu_ranks(1, 2));
    training.start({});
    const double first_error = field_error(training.surface());
    train_until(training, 1);
    EXPECT_TRUE(training.finished());
    EXPECT_LT(field_error(training.surface()), std::min(good_error, first_error * 0.8));

    const Image drawn = training.render(in_region_frame(training.cameras()[5], scene.region));
    double difference = 0;
    int covered = 0;
    for (std::size_t k = 0; k < drawn.pixels.size(); ++k) {
        if (drawn.pixels[k].a < 255) continue;
        difference += std::abs(drawn.pixels[k].g - scene.views[5].image->pixels[k].g);
        ++covered;
    }
    ASSERT_GT(covered, 2000);
    EXPECT_LT(difference / covered, 15);
}

TEST(Training, GoesOnFromACheckpointWithOtherRanksAndBatches) {
    const TempFolder folder;
    save_half_trained(cpu_ranks(3, 1), folder / "saved");
    Training training(small_scene(), draft, cpu_ranks(2, 1));
    training.restore(folder / "saved");
    EXPECT_NEAR(training.totals().progress, 0.55, 0.02);
    training.set_batch(4096);
    const Iteration iteration = training.step();
    EXPECT_EQ(iteration.rays, 4096);
    EXPECT_GT(mean_of(iteration.ranks).bytes_sent, 0);
    train_until(training, 1);
    EXPECT_LT(field_error(training.surface()), good_error);

    training.save(folder / "saved");
    training.restore(folder / "saved");
    EXPECT_TRUE(training.finished());
    training.set_budget(Quality::standard, {});
    EXPECT_FALSE(training.finished());
    training.restore(folder / "saved", true);
    EXPECT_TRUE(training.finished()) << "a preset that has grown since does not reopen a run";
}

TEST(Training, RefusesADamagedCheckpointAndThenTakesASoundOne) {
    const TempFolder folder;
    Training training(small_scene(), draft, cpu_ranks(1, 2));
    training.start({});
    training.save(folder / "sound");
    const std::string sound = read_file(folder / "sound");
    std::mt19937 random(3);
    for (int round = 0; round < 20; ++round) {
        std::string bytes = sound;
        const std::size_t at = random() % (round < 10 ? 120 : bytes.size());
        if (round % 2 == 0) bytes.resize(at);
        if (round % 2 == 1) bytes[at] = static_cast<char>(bytes[at] ^ (1 << random() % 8));
        write_atomically(folder / "damaged", bytes);
        EXPECT_THAT([&] { training.restore(folder / "damaged"); },
                    testing::ThrowsMessage<Error>(testing::HasSubstr("is damaged")));
    }
    const SurfaceField before = training.surface();
    training.restore(folder / "sound");
    EXPECT_LT(field_difference(before, training.surface()), 0.002);
}

TEST(Training, ADeadlineEndsTheRunWhenItsOwnClockSaysSo) {
    Training training(small_scene(), {.seconds = 1e-3}, cpu_ranks(1, 2));
    training.start({});
    training.step();
    EXPECT_TRUE(training.finished());
    const double deadline = training.totals().seconds + 2;
    training.set_budget(Quality::standard, deadline);
    double before_last_step = 0;
    while (!training.finished()) {
        before_last_step = training.totals().seconds;
        training.step();
    }
    EXPECT_LT(before_last_step, deadline);
    EXPECT_GT(training.totals().seconds, deadline - 0.01);
}

TEST(Training, BlankPhotosAreNamedAsTheCauseOnEveryRank) {
    Scene blank = small_scene();
    for (View& view : blank.views) std::ranges::fill(own_image(view).pixels, Rgba{90, 90, 90});
    Training training(blank, draft, cpu_ranks(2, 1));
    EXPECT_THAT([&] { training.start({}); }, testing::ThrowsMessage<Error>(testing::HasSubstr("No surface")));
}

TEST(Training, CancellingTheStartStopsEveryRank) {
    const std::stop_source stop;
    stop.request_stop();
    Training training(small_scene(), draft, cpu_ranks(2, 1));
    EXPECT_THROW(training.start(Progress(stop.get_token(), {}, {})), Cancelled);
}

TEST(Training, JudgesItselfOnViewsThatItLeavesOut) {
    const Scene scene = synthetic::make_scene({.views = 48, .width = 96, .height = 72});
    Training training(scene, draft, cpu_ranks(1, 2));
    training.start({});
    const double before = training.held_out_psnr().value();
    train_until(training, 1);
    EXPECT_GT(training.held_out_psnr().value(), before + 3);
}

}  // namespace
}  // namespace gradina

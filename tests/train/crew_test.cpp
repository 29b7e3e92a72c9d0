// Live changes, faults and the first-use check, on wrapped CPU back ends.
#include <gmock/gmock.h>

#include <future>

#include "core/base/error.h"
#include "core/cpu/cpu_ranks.h"
#include "core/train/ball_scene.h"
#include "core/train/device_check.h"
#include "core/train/links.h"
#include "tests/support/impaired.h"
#include "tests/support/trained.h"

namespace gradina {
namespace {

using testing::HasSubstr;

const Scene& crew_scene() {
    static const Scene scene = ball_scene(16, 64);
    return scene;
}

const TrainOptions long_run{.quality = Quality::fine, .rays_per_batch = 4096};

Impairment failing_at(int step) {
    return [left = std::make_shared<int>(step)](const kernels::Descent& descent, const Descend& descend) {
        if (--*left <= 0) throw DeviceFault("it has fallen off the bus");
        descend(descent);
    };
}

TEST(Crew, ARunThatChangesItsRanksAndLosesOneFindsTheShape) {
    Training training(small_scene(), {.quality = Quality::draft, .rays_per_batch = default_rays_per_batch},
                      cpu_ranks(1, 1));
    training.start({});
    train_until(training, 0.15);
    training.set_devices(with_link_limit(cpu_ranks(4, 1), LinkLimit::pcie(1e6)));
    train_until(training, 0.4);
    training.set_devices(cpu_ranks(2, 1));
    training.set_batch(4096, 4);
    EXPECT_EQ(training.step().rays, 4 * 4096);
    train_until(training, 0.6);
    training.set_devices(impaired(cpu_ranks(3, 1), 0, failing_at(30)));
    train_until(training, 1);
    EXPECT_EQ(training.performance().devices.front().name, "CPU rank 1");
    EXPECT_THAT(training.take_events().back().sentence,
                HasSubstr("CPU rank 0 is left out, as it has fallen off the bus"));
    EXPECT_LT(field_error(training.surface()), 0.5);
    EXPECT_LT(training.totals().bytes_sent / training.totals().iterations, 5e6);
}

TEST(Crew, AReleasedDeviceIsFreedAndOneThatCannotBeOpenedChangesNothing) {
    const auto held = std::make_shared<int>();
    const auto holding = [weak = std::weak_ptr(held)](Rank& rank) {
        rank.backend = std::make_unique<ImpairedBackend>(
            std::move(rank.backend),
            [kept = weak.lock()](const auto& descent, const Descend& descend) { descend(descent); });
    };
    Training training(crew_scene(), long_run, with_changed_rank(cpu_ranks(2, 1), 1, holding));
    training.start({});
    EXPECT_THROW(
        training.set_devices(with_changed_rank(cpu_ranks(1, 1), 0, [](Rank&) { throw DeviceFault("it is gone"); })),
        Error);
    EXPECT_EQ(training.step().ranks.size(), 2);
    EXPECT_EQ(held.use_count(), 2);
    training.set_devices(cpu_ranks(1, 1));
    EXPECT_EQ(held.use_count(), 1);
    EXPECT_EQ(training.step().ranks.size(), 1);
}

// Its first transfer never begins, until the test is over.
class AbsentCollective final : public Collective {
public:
    AbsentCollective(std::unique_ptr<Collective> inner, std::shared_future<void> over)
        : inner_(std::move(inner)), over_(std::move(over)) {}

    [[nodiscard]] int rank() const override { return inner_->rank(); }
    [[nodiscard]] int size() const override { return inner_->size(); }
    void abort() override { inner_->abort(); }

private:
    void post(const Transfer& /*transfer*/) override { over_.wait(); }
    double complete(const Transfer& /*transfer*/) override { throw Cancelled(); }

    std::unique_ptr<Collective> inner_;
    std::shared_future<void> over_;
};

TEST(Crew, GoesOnWithoutARankThatStallsOrNeverJoins) {
    std::promise<void> end;
    const std::shared_future<void> over = end.get_future();
    Training training(crew_scene(), long_run, cpu_ranks(1, 1));
    training.start({});
    OpenRanks stalling = impaired(cpu_ranks(3, 1), 1, [over](const auto&, const Descend&) {
        over.wait();
        throw Cancelled();
    });
    stalling.patience_seconds = 1;
    training.set_devices(stalling);
    EXPECT_EQ(training.step().ranks.size(), 2);
    EXPECT_THAT(training.take_events().back().sentence,
                HasSubstr("CPU rank 1 is left out, as it has stopped answering"));

    OpenRanks absent = with_changed_rank(cpu_ranks(3, 1), 2, [over](Rank& rank) {
        rank.collective = std::make_unique<AbsentCollective>(std::move(rank.collective), over);
    });
    absent.patience_seconds = 1;
    training.set_devices(absent);
    EXPECT_EQ(training.step().ranks.size(), 2);
    EXPECT_EQ(training.take_events().back().label, "Lost CPU rank 2");
    end.set_value();
}

TEST(Crew, KeepsACpuRankThatIsLateButAtWork) {
    OpenRanks late = impaired(cpu_ranks(2, 1), 1, [](const auto& descent, const Descend& descend) {
        for (const Stopwatch watch; watch.seconds() < 1;) descend(descent);
    });
    late.patience_seconds = 0.5;
    Training training(crew_scene(), long_run, late);
    training.start({});
    EXPECT_EQ(training.step().ranks.size(), 2);
}

TEST(Crew, TheLastDeviceToFailEndsTheRunWithItsReason) {
    Training training(crew_scene(), long_run, impaired(cpu_ranks(1, 1), 0, failing_at(1)));
    training.start({});
    EXPECT_THAT([&] { training.step(); }, testing::ThrowsMessage<Error>(HasSubstr("CPU has failed, as it has fallen")));
}

TEST(Crew, ASlowRankIsNamedAndGetsASmallerShare) {
    Training training(crew_scene(), {.seconds = 3600, .rays_per_batch = 4096},
                      impaired(cpu_ranks(2, 1), 1, slower_by(8)));
    training.start({});
    Iteration iteration;
    for (int step = 0; step < 2000 && training.performance().devices[1].share > 0.3; ++step)
        iteration = training.step();
    EXPECT_LT(training.performance().devices[1].share, 0.3);
    iteration = training.step();
    EXPECT_LT(2 * iteration.ranks[1].rays, iteration.ranks[0].rays);
    for (const RankTimes& rank : iteration.ranks) EXPECT_GE(rank.seconds(), 0.9 * iteration.ranks[0].seconds());
    EXPECT_EQ(training.performance().advice.bottleneck, Bottleneck::slow_rank)
        << training.performance().advice.sentence;
}

TEST(Crew, TheAdvisorTellsASlowLinkFromASmallBatchAndAStarvedHost) {
    Training training(crew_scene(), {.seconds = 3600, .rays_per_batch = 1024}, cpu_ranks(1, 1));
    training.start({});
    const auto advice_on = [&](const OpenRanks& devices, double gap) {
        training.set_devices(devices);
        for (; training.performance().advice.sentence.empty(); training.step()) sleep_seconds(gap);
        return training.performance().advice;
    };
    const Advice link = advice_on(with_link_limit(cpu_ranks(2, 1), {1e-5, 2e6}), 0);
    EXPECT_EQ(link.bottleneck, Bottleneck::link) << link.sentence;
    EXPECT_NEAR(training.performance().links.bytes_per_second[0][1], 2e6, 2e5);
    const Advice batch = advice_on(with_link_limit(cpu_ranks(2, 1), {0.015, 1e10}), 0);
    EXPECT_EQ(batch.bottleneck, Bottleneck::small_batch) << batch.sentence;
    training.set_batch(16384);
    const Advice host = advice_on(cpu_ranks(1, 1), 0.03);
    EXPECT_EQ(host.bottleneck, Bottleneck::host) << host.sentence;
}

TEST(Crew, AutoLetsGoOfARankBehindAVerySlowLink) {
    OpenRanks devices = with_link_limit(cpu_ranks(2, 1), {0.015, 1e10});
    devices.automatic = true;
    Training training(crew_scene(), {.seconds = 3600, .rays_per_batch = 1024}, devices);
    training.start({});
    for (int step = 0; step < 200 && training.performance().devices.size() == 2; ++step) training.step();
    EXPECT_EQ(training.step().ranks.size(), 1);
    EXPECT_EQ(training.take_events().back().label, "Auto: 1 of 2 devices");
}

TEST(DeviceCheck, PassesOtherLaneWidthsAndRefusesWrongOrFailingDevices) {
    OpenRanks devices = impaired(cpu_ranks(4, 1), 1, [](kernels::Descent descent, const Descend& descend) {
        descent.rays.settings.weight *= 2;
        descend(descent);
    });
    devices = impaired(devices, 2, [](const kernels::Descent& descent, const Descend& descend) {
        descend(descent);
        std::fill_n(descent.shared_gradient, descent.shared_count, 0.0F);
    });
    const auto verdicts = check_devices(impaired(devices, 3, failing_at(1)), cpu_ranks(1, 1, Simd::scalar));
    EXPECT_EQ(verdicts[0], std::nullopt);
    EXPECT_THAT(verdicts[1].value_or(""), HasSubstr("gradient of the surface differs from the CPU's"));
    EXPECT_THAT(verdicts[2].value_or(""), HasSubstr("gradient of the shading"));
    EXPECT_EQ(verdicts[3], "it has fallen off the bus");
}

}  // namespace
}  // namespace gradina

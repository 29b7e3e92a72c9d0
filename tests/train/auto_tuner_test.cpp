#include "core/train/auto_tuner.h"

#include <gtest/gtest.h>

namespace gradina {
namespace {

constexpr TuningRange up_to_four{{1, 1 << 14}, {4, 1 << 18}};

CostModel four_gpus(double last_link) {
    CostModel model{
        .speeds = std::vector(4, 20e6), .per_step = 2e-4, .links = {50e-6, std::vector(4, std::vector(4, 4e9))}};
    model.links.bytes_per_second[0][3] = last_link;
    return model;
}

Tuning settled(const CostModel& believed, const CostModel& truth, const TuningRange& range) {
    AutoTuner tuner;
    Tuning now{4, 1 << 14};
    for (int review = 0; review < 20; ++review)
        now = tuner.next(now, truth.rays_per_second(now.ranks, now.rays_per_batch), believed, range);
    return now;
}

TEST(AutoTuner, GrowsTheBatchWhileThatPaysAndKeepsToTheRange) {
    const CostModel model = four_gpus(4e9);
    EXPECT_EQ(settled(model, model, up_to_four), (Tuning{4, 1 << 17}));
    EXPECT_EQ(settled(model, model, {{4, 1 << 14}, {4, 1 << 15}}), (Tuning{4, 1 << 15}));
}

TEST(AutoTuner, LeavesOutADeviceBehindASlowLink) {
    const CostModel model = four_gpus(2e8);
    EXPECT_EQ(settled(model, model, up_to_four).ranks, 3);
}

TEST(AutoTuner, TakesBackAChangeThatDidNotPay) {
    CostModel truth = four_gpus(4e9);
    truth.per_step = truth.links.hop_seconds = 0;
    EXPECT_EQ(settled(four_gpus(2e8), truth, up_to_four), (Tuning{4, 1 << 14}));
}

TEST(CostModel, GivesBackTheSpeedThatItWasFittedTo) {
    const RankTimes rank{.compute = 8e-3,
                         .exposed = 5e-4,
                         .waiting = 1e-3,
                         .host = 2e-4,
                         .packing = 5e-4,
                         .bytes_sent = 4e5,
                         .rays = 8192};
    Tally tally;
    tally.add({.seconds = rank.seconds(), .rays = 16384, .ranks = {rank, rank}});
    EXPECT_NEAR(CostModel::fitted(tally, {}).rays_per_second(2, 16384), tally.rays_per_second(), 1);
    EXPECT_NEAR(launch_seconds({{1000, 3e-3}, {4000, 6e-3}}), 2e-3, 1e-9);
}

}  // namespace
}  // namespace gradina

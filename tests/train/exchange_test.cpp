#include <gtest/gtest.h>

#include <random>

#include "core/base/thread_pool.h"
#include "core/cpu/cpu_ranks.h"
#include "core/train/ball_scene.h"
#include "core/train/hand_over.h"

namespace gradina {
namespace {

const Scene& exchange_scene() {
    static const Scene scene = ball_scene(16, 96);
    return scene;
}

// Trainers on threads, with a given number of sections over all of them.
class Team {
public:
    Team(int ranks, int sections) : threads_(ranks) {
        const OpenRanks devices = cpu_ranks(ranks, 1);
        trainers_.reserve(ranks);
        for (Rank& rank : devices.open(devices.all()))
            all.push_back(
                &trainers_.emplace_back(exchange_scene(), std::move(rank), Division::equal(sections / ranks, ranks)));
    }

    void each(const std::function<void(Trainer&)>& work) {
        threads_.for_each(threads_.size(), [&](int rank, int /*worker*/) { work(trainers_[rank]); });
    }

    void step(int count, const StepOrder& order = {0.15, 4096}) {
        for (int k = 0; k < count; ++k) each([&](Trainer& trainer) { trainer.step(order); });
    }

    std::vector<Trainer*> all;

private:
    std::vector<Trainer> trainers_;
    ThreadPool threads_;
};

const TrainerState& warm_state() {
    static const Order order = [] {
        Team team(1, 8);
        team.all[0]->start(LatticeFrame::covering(exchange_scene().region, coarsest_voxel(exchange_scene())), {});
        while (team.all[0]->state().position.sweeps < 12) team.step(1);
        return hand_over(team.all);
    }();
    return *order.state;
}

double relative_error(const at::Tensor& found, const at::Tensor& truth) {
    return ((found - truth).norm() / truth.norm()).item<double>();
}

// After one step from no momentum, a brick's gradient is partly in Adam's mean and partly still waiting, here or in
// another rank. The shared parameters' sum arrives a step late.
TEST(Exchange, RanksWithFreshCopiesGiveOneRanksGradient) {
    const auto gradients = [](int ranks) {
        Team team(ranks, 8);
        team.each([&](Trainer& trainer) {
            trainer.resume(warm_state());
            const TrainerState state = trainer.state();
            for (const Optimiser& optimiser : {state.brick_optimiser, state.shared_optimiser}) {
                optimiser.gradient.zero_();
                optimiser.mean.zero_();
            }
            trainer.step({0.15, 4096});
        });
        const Order first = hand_over(team.all);
        const Optimiser& all = first.state->brick_optimiser;
        if (ranks > 1) team.step(1);
        return std::array{all.gradient, all.mean, team.all[0]->state().shared_optimiser.mean};
    };
    const auto [waiting, mean, shared] = gradients(1);
    for (const int ranks : {2, 4, 8}) {
        const auto [their_waiting, their_mean, their_shared] = gradients(ranks);
        // What one rank has used and N still hold is the same gradient, so the two differences are in proportion.
        const at::Tensor unused = their_waiting - waiting;
        const double scale = ((mean - their_mean) * unused).sum().item<double>() / unused.square().sum().item<double>();
        EXPECT_GT(scale, 0);
        EXPECT_LT(relative_error(their_mean + their_waiting * scale, mean + waiting * scale), 1e-5) << ranks;
        EXPECT_LT(relative_error(their_shared, shared), 1e-5) << ranks;
    }
}

TEST(Exchange, AHandOverKeepsTheModelAndTheOptimiser) {
    Team team(4, 8);
    team.each([](Trainer& trainer) { trainer.resume(warm_state()); });
    const Order order = hand_over(team.all);
    const auto stored = [](const at::Tensor& rows) { return rows.slice(0, kernels::first_stored_slot); };
    EXPECT_TRUE(order.state->model.bricks.values().equal(warm_state().model.bricks.values()));
    for (const auto part : {&Optimiser::gradient, &Optimiser::mean, &Optimiser::variance}) {
        EXPECT_TRUE(stored(order.state->brick_optimiser.*part).equal(stored(warm_state().brick_optimiser.*part)));
        EXPECT_TRUE((order.state->shared_optimiser.*part).equal(warm_state().shared_optimiser.*part));
    }
}

TEST(Exchange, BricksThatChangeOwnerTakeTheirStateAlong) {
    Team team(2, 8);
    team.each([](Trainer& trainer) { trainer.resume(warm_state()); });
    team.step(20);
    const Order before = hand_over(team.all);
    const int slots = before.state->model.bricks.slots();
    team.each([&](Trainer& trainer) {
        std::vector<kernels::Section> sections(8, {slots, slots});
        sections[0] = {kernels::first_stored_slot};
        sections[3].end_owned = slots / 5;
        const TrainerState state = trainer.state();
        trainer.exchange().take_ownership(sections, state.model.bricks.values(), state.brick_optimiser);
    });
    const Order after = hand_over(team.all);
    EXPECT_TRUE(after.state->model.bricks.values().equal(before.state->model.bricks.values()));
    EXPECT_TRUE(after.state->brick_optimiser.mean.equal(before.state->brick_optimiser.mean));
    EXPECT_TRUE(after.state->brick_optimiser.variance.equal(before.state->brick_optimiser.variance));
}

TEST(Exchange, BordersCarryGradientToOwnersAndValuesBack) {
    constexpr int slots = 40;
    const std::vector<kernels::Section> all{{2, 20, 2, 20}, {20, slots, 20, slots}};
    const auto collectives = make_memory_collectives(2);
    ThreadPool(2).for_each(2, [&](int rank, int /*worker*/) {
        const int own = rank == 0 ? 19 : 20;
        const int foreign = 39 - own;
        const at::Tensor values = zeros_on(at::kCPU, {slots, 8}) + rank + 1;
        const at::Tensor gradient = zeros_on(at::kCPU, {slots, 8});
        gradient[foreign].fill_(0.1 * (rank + 1));
        Border border({2, 20, slots}, rank, at::kCPU);
        border.end_sweep(gradient, 1e6, false, *collectives[rank]);
        for (int step = 0; step < 2; ++step) {
            Transfer transfer;
            border.pack(all, values, gradient, transfer);
            EXPECT_LE(transfer.bytes_sent(2), 3 * 8 * 2) << "the border brick, and a sixteenth of the rest";
            collectives[rank]->run(transfer);
            border.unpack(values, gradient);
        }
        EXPECT_NEAR(gradient[own][0].item<float>(), 0.1 * (2 - rank), 1e-3);
        EXPECT_EQ(gradient.count_nonzero().item<int>(), 8);
        EXPECT_EQ(values[foreign][0].item<float>(), 2 - rank);
    });
}

TEST(Subscription, KeepsToItsBudgetAndFavoursTheBricksInUse) {
    std::mt19937 random(5);
    for (int round = 0; round < 50; ++round) {
        std::vector<float> use(500 + random() % 5000);
        for (float& amount : use)
            amount = random() % 3 == 0 ? std::exp2(random() % 2000 / 100.0F) : -static_cast<float>(random() % 2);
        const double budget = 30 + random() % 2000;
        const std::vector<Subscription> chosen = subscribe(use, budget);
        const Subscription busiest = chosen[std::ranges::max_element(use) - use.begin()];
        double rows = 0;
        for (std::size_t slot = 0; slot < use.size(); ++slot) {
            const auto [gradient, value] = chosen[slot];
            ASSERT_EQ(gradient > 0, use[slot] > 0);
            ASSERT_EQ(value > 0, use[slot] >= 0);
            ASSERT_TRUE(gradient == 0 || gradient >= busiest.gradient_period);
            rows += (gradient > 0 ? 1.0 / gradient : 0) + (value > 0 ? 1.0 / value : 0);
        }
        EXPECT_LE(rows, budget);
    }
}

}  // namespace
}  // namespace gradina

#include <gtest/gtest.h>

#include "core/base/thread_pool.h"
#include "core/classic/fit.h"
#include "core/classic/learner.h"
#include "core/cpu/cpu_ranks.h"
#include "core/train/ball_scene.h"
#include "core/train/operator_threads.h"

namespace gradina::classic {
namespace {

struct Stepped {
    std::vector<std::vector<Table>> by_rank;
    double bytes_sent = 0;
};

// One step with every level active. The tables and the weights on them are random, as a fresh model's are too small to
// have any gradient.
Stepped one_step(MethodKind method, const std::vector<double>& shares, GradientExchange exchange, int threads = 1) {
    static const Scene scene = ball_scene(8, 32);
    const TrainOptions options{.method = method, .settings = {{"model.object.sdf.encoding.hashgrid.dict_size", "15"}}};
    const Recipe recipe = fitted(scene, options, {.memory = 1e9}).recipe;
    const int count = static_cast<int>(shares.size());
    const OpenRanks devices = cpu_ranks(count, threads);
    const std::vector<Rank> ranks = devices.open(devices.all());
    Stepped result{std::vector<std::vector<Table>>(count)};
    ThreadPool(count).for_each(count, [&](int rank, int /*worker*/) {
        const OperatorThreads alone(1);
        const Model model(recipe, 8, Device(*ranks[rank].backend));
        for (const Table& table : model.tables)
            table.values.add_(model.device.noise(0, table.values.size(0), table.width(), 5) - 0.5, 0.02);
        Learner(scene, ranks[rank], model).step({.progress = 0.55, .rays_per_batch = 64, .shares = shares}, exchange);
        result.by_rank[rank] = model.tables;
    });
    result.bytes_sent = ranks[0].collective->take_traffic().bytes_sent;
    return result;
}

// From no momentum, Adam's mean after a step is in proportion to the gradient.
void expect_same_step(const Stepped& found, const Stepped& alone, double tolerance) {
    for (std::size_t table = 0; table < alone.by_rank[0].size(); ++table) {
        const at::Tensor& truth = alone.by_rank[0][table].mean;
        const Table& first = found.by_rank[0][table];
        EXPECT_LT(((first.mean - truth).norm() / truth.norm()).item<double>(), tolerance) << "table " << table;
        EXPECT_FALSE(first.gradient.any().item<bool>());
        for (const std::vector<Table>& other : found.by_rank) EXPECT_TRUE(other[table].values.equal(first.values));
    }
}

class ClassicRanks : public testing::TestWithParam<MethodKind> {};

TEST_P(ClassicRanks, MatchOneRanksStepAndEachOtherToTheBit) {
    constexpr double rounding = 1e-3;  // second differences magnify that of floats
    constexpr double bfloat16_rounding = 0x1p-8;
    const Stepped alone = one_step(GetParam(), {1}, GradientExchange::sparse);
    for (const std::vector<double>& shares : {std::vector{0.5, 0.5}, std::vector{0.1, 0.4, 0.3, 0.2}}) {
        const Stepped dense = one_step(GetParam(), shares, GradientExchange::dense);
        const Stepped sparse = one_step(GetParam(), shares, GradientExchange::sparse);
        expect_same_step(dense, alone, rounding);
        expect_same_step(sparse, alone, bfloat16_rounding);
        EXPECT_LT(sparse.bytes_sent, dense.bytes_sent / 5);
    }
    expect_same_step(one_step(GetParam(), {1}, GradientExchange::sparse, 17), alone, rounding);
}

INSTANTIATE_TEST_SUITE_P(, ClassicRanks, testing::Values(MethodKind::neuralangelo, MethodKind::bakedangelo));

}  // namespace
}  // namespace gradina::classic

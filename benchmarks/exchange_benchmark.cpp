// What the classic methods' two gradient exchanges cost.
//   exchange_benchmark bytes          what a rank of four sends in a step, at the published size and batch
//   exchange_benchmark link [BITS]    one rank and two, over a link that is slowed as an RTX 4090's; tables of 2^BITS
#include <algorithm>
#include <cstdio>

#include "core/classic/fit.h"
#include "core/classic/learner.h"
#include "core/classic/methods.h"
#include "core/classic/settings.h"
#include "core/cpu/cpu_ranks.h"
#include "core/train/ball_scene.h"
#include "core/train/links.h"

namespace gradina::classic {
namespace {

constexpr int counted_ranks = 4;

// Four whole models would take 23 GB. What a rank sends does not depend on the others, so they echo it.
class EchoingRanks final : public Collective {
public:
    [[nodiscard]] int rank() const override { return 0; }
    [[nodiscard]] int size() const override { return counted_ranks; }
    void abort() override {}

private:
    void post(const Transfer& transfer) override {
        for (std::size_t k = 0; k < transfer.in.size(); ++k)
            std::ranges::copy(transfer.out[k].data, transfer.in[k].data.begin());
    }
    double complete(const Transfer& /*transfer*/) override { return 0; }
};

double network_bytes(const Recipe& recipe, int views) {
    const auto [rows, width] = Layout(recipe, views).table_shapes().back();
    return 2.0 * (counted_ranks - 1) / counted_ranks * sizeof(float) * rows * width;
}

// The model starts as the ball, so its samples lie as a trained one's do, and a few small steps before each count teach
// the proposals. The networks' widths do not change which entries are touched, so they are narrow here, and the bytes
// of the published ones are added.
void count_bytes(const Scene& scene, MethodKind method, const char* name) {
    const TrainOptions options{.method = method, .settings = {{full_size_setting, "true"}}};
    Recipe recipe = published(method, scene.kind);
    recipe.sphere = fitted(scene, options, {.memory = HUGE_VAL}).recipe.sphere;
    recipe.start_radius = -*scene.region.ground / recipe.sphere.radius;
    const int views = static_cast<int>(scene.views.size());
    double wider = network_bytes(recipe, views);
    recipe.distance_width = recipe.colour_width = recipe.background_width = 16;
    wider -= network_bytes(recipe, views);

    const OpenRanks cpu = cpu_ranks(1, 1);
    const Rank alone = std::move(cpu.open({0}).front());
    const Rank among{std::move(cpu.open({0}).front().backend), std::make_unique<EchoingRanks>()};
    const Model model(recipe, views, Device(*alone.backend));
    Learner teacher(scene, alone, model);
    Learner counter(scene, among, model);
    const auto bytes = [&](double progress, int rays, GradientExchange exchange) {
        counter.step({.progress = progress, .rays_per_batch = rays, .shares = std::vector(counted_ranks, 0.25)},
                     exchange);
        return among.collective->take_traffic().bytes_sent + wider;
    };
    const double dense = bytes(0, counted_ranks, GradientExchange::dense);
    for (const double progress : {0.02, 0.08, 0.12, 0.2, 0.9}) {
        for (int step = 0; recipe.baked() && step < 30; ++step)
            teacher.step({.progress = progress - 1e-6 * step, .rays_per_batch = 64, .shares = {1}}, {});
        const double sparse = bytes(progress, usual_batch(recipe, counted_ranks), GradientExchange::sparse);
        std::printf("%-13s %9.0f %6d %9.0f %10.1f %6.1f\n", name, progress * recipe.iterations,
                    phase_at(recipe, progress).levels, dense / 1e6, sparse / 1e6, dense / sparse);
        std::fflush(stdout);
    }
}

struct Timing {
    double seconds = 0;
    RankTimes times;
};

// The first step is not counted: it also faults the tables in.
Timing time_steps(const Scene& scene, const TrainOptions& options, OpenRanks ranks) {
    constexpr int steps = 2;
    ranks.patience_seconds = 3600;
    Training training(scene, options, ranks, make_any_method);
    training.start({});
    training.set_exchange(GradientExchange::sparse);
    training.step();
    training.set_exchange(options.exchange);
    Timing mean;
    for (int step = 0; step < steps; ++step) {
        const Iteration iteration = training.step();
        mean.seconds += iteration.seconds / steps;
        mean.times.add(mean_of(iteration.ranks), 1.0 / steps);
    }
    return mean;
}

// From the second step on all levels are active, as in the last five sixths of the published schedule.
void time_link(const Scene& scene, const char* table_bits) {
    TrainOptions options{.rays_per_batch = 1024,
                         .method = MethodKind::neuralangelo,
                         .settings = {{full_size_setting, "true"},
                                      {"model.object.sdf.encoding.hashgrid.dict_size", table_bits},
                                      {"optim.sched.warm_up_end", "0"},
                                      {"model.object.sdf.encoding.coarse2fine.step", "1"}}};
    const Timing one = time_steps(scene, options, cpu_ranks(1, 1));
    const auto print = [&](const char* name, const Timing& timing) {
        std::printf("%-18s %8.2f %8.2f %10.2f %10.2f %8.1f\n", name, timing.seconds, one.seconds / timing.seconds,
                    timing.times.all_reduce, timing.times.exposed, timing.times.bytes_sent / 1e6);
        std::fflush(stdout);
    };
    std::printf("%-18s %8s %8s %10s %10s %8s\n", "", "s a step", "Speed-up", "Exchange s", "Exposed s", "MB sent");
    print("One rank", one);

    double bytes = 0;
    const Recipe recipe = asked_recipe(options.method, scene.kind, options.settings);
    for (const auto [rows, width] : Layout(recipe, static_cast<int>(scene.views.size())).table_shapes())
        bytes += 1.0 * sizeof(float) * rows * width;
    const OpenRanks two = with_link_limit(cpu_ranks(2, 1), {.bytes_per_second = bytes / (2 * one.seconds)});
    print("Two ranks, sparse", time_steps(scene, options, two));
    options.exchange = GradientExchange::dense;
    print("Two ranks, dense", time_steps(scene, options, two));
}

int run(const std::vector<std::string>& arguments) {
    const Scene scene = ball_scene(24, 768);
    if (arguments == std::vector<std::string>{"bytes"}) {
        std::printf("%-13s %9s %6s %9s %10s %6s\n", "", "Iteration", "Levels", "Dense, MB", "Sparse, MB", "Ratio");
        count_bytes(scene, MethodKind::neuralangelo, "neuralangelo");
        count_bytes(scene, MethodKind::bakedangelo, "bakedangelo");
    } else if (!arguments.empty() && arguments[0] == "link") {
        time_link(scene, arguments.size() > 1 ? arguments[1].c_str() : "21");
    } else {
        std::fputs("usage: exchange_benchmark bytes | link [BITS]\n", stderr);
        return 2;
    }
    return 0;
}

}  // namespace
}  // namespace gradina::classic

int main(int count, char** words) try {
    return gradina::classic::run({words + 1, words + count});
} catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}

#include "core/train/scaling.h"

#include <algorithm>
#include <ostream>

#include "core/base/format.h"
#include "core/train/cost_model.h"
#include "core/train/links.h"

namespace gradina {
namespace {

struct TimedRun {
    TrainTotals totals;
    double start_seconds = 0;
    Tally tally;
    Performance performance;
};

TimedRun time_run(const Scene& scene, const TrainOptions& options, OpenRanks devices, int ranks) {
    devices.names.resize(ranks);
    devices.automatic = false;
    Training training(scene, options, devices);
    training.start({});
    TimedRun run{.start_seconds = training.totals().seconds};
    while (!training.finished()) run.tally.add(training.step());
    run.totals = training.totals();
    run.performance = training.performance();
    return run;
}

std::string row_for(const TimedRun& run, const TimedRun& first) {
    const RankTimes mean = mean_of(run.tally.ranks);
    const auto percent = [&](double seconds) { return 100 * seconds / run.totals.seconds; };
    return formatted("{:5} {:8.1f} {:8.2f} {:9.2f} {:6}k {:8.2f} {:8.0f}% {:8.0f}% {:7.0f}% {:6.0f}%  {}\n",
                     run.tally.ranks.size(), run.totals.seconds, first.totals.seconds / run.totals.seconds,
                     static_cast<double>(run.totals.rays) / run.totals.seconds / 1e6,
                     run.performance.rays_per_batch >> 10,
                     run.totals.bytes_sent / static_cast<double>(run.totals.iterations) / 1e6, percent(mean.compute),
                     percent(mean.exposed), percent(mean.waiting),
                     percent(run.start_seconds + run.tally.upkeep_seconds), run.performance.advice.sentence);
}

// The start and the upkeep have a serial part and a divided one, which the runs on one rank and on all tell apart.
// The speed of computing is that of the run on one rank, so the run on all is a check of the model.
void report_model(const TimedRun& run, const TimedRun& first, std::ostream& out) {
    const auto fixed_seconds = [](const TimedRun& of) {
        return of.start_seconds + CostModel::fitted(of.tally, {}).upkeep_per_ray * static_cast<double>(of.totals.rays);
    };
    const auto measured = static_cast<double>(run.tally.ranks.size());
    const double divided =
        std::clamp((fixed_seconds(first) - fixed_seconds(run)) / (1 - 1 / measured), 0.0, fixed_seconds(first));
    const double serial = fixed_seconds(run) - divided / measured;
    CostModel model = CostModel::fitted(run.tally, run.performance.links);
    model.upkeep_per_ray = 0;
    const double alone = first.tally.speeds().front() / model.speeds.front();
    for (double& speed : model.speeds) speed *= alone;
    const auto seconds = [&](int ranks, double rays) {
        return serial + divided / ranks + static_cast<double>(run.totals.rays) / model.rays_per_second(ranks, rays);
    };
    out << "\nModelled from the first run and the last, not measured:\n";
    for (const double rays : {run.tally.rays / run.tally.steps, 262144.0}) {
        out << formatted("{:4.0f}k rays a step:", rays / 1024);
        for (const int ranks : {1, 2, 4, 8})
            out << formatted("   {} in {:.1f} s ({:.2f}x)", ranks, seconds(ranks, rays),
                             seconds(1, rays) / seconds(ranks, rays));
        out << '\n';
    }
}

}  // namespace

void report_scaling(const Scene& scene, const TrainOptions& options, const OpenRanks& devices,
                    const ScalingOptions& scaling, std::ostream& out) {
    const int most = static_cast<int>(devices.names.size());
    out << "Ranks  Seconds Speed-up  M rays/s   Batch  MB/step   Compute  Exchange  Waiting  Upkeep\n" << std::flush;
    const TimedRun first = time_run(scene, options, devices, scaling.from_one ? 1 : most);
    out << row_for(first, first) << std::flush;
    const OpenRanks linked =
        scaling.pcie_limit ? with_link_limit(devices, LinkLimit::pcie(first.tally.speeds().front())) : devices;
    if (!scaling.from_one && scaling.pcie_limit) out << row_for(time_run(scene, options, linked, most), first);
    for (int ranks = 2; scaling.from_one && ranks < 2 * most; ranks *= 2) {
        const TimedRun run = time_run(scene, options, linked, std::min(ranks, most));
        out << row_for(run, first) << std::flush;
        if (ranks >= most) report_model(run, first, out);
    }
}

}  // namespace gradina

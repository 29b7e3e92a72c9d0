#include "app/cli/bench.h"

#include <algorithm>
#include <map>
#include <random>

#include "app/cli/run_request.h"
#include "app/devices.h"
#include "core/base/error.h"
#include "core/base/system.h"
#include "core/io/draft_folder.h"
#include "core/project/names.h"
#include "core/project/work.h"
#include "core/solve/solution.h"
#include "core/train/ball_scene.h"
#include "core/train/scaling.h"

namespace gradina {
namespace {

Scene newest_scene(const std::filesystem::path& project) {
    const auto finished = [](const Work& work) { return work.finished; };
    const std::optional<Work> import = is_project(project) ? find_work(project, Stage::import, finished) : std::nullopt;
    const std::optional<Work> solve = import ? find_work(import->folder, Stage::solve, finished) : std::nullopt;
    if (!solve) throw Error("\"{}\" is not a project with solved cameras.", project.string());
    return load_scene(solve->result());
}

void time_training(const BenchRequest& request, std::ostream& out) {
    const OpenRanks devices = choose_devices(request.devices);
    if (request.scaling && devices.processes != nullptr)
        throw Error("The launcher has fixed the number of ranks: launch `gradina bench` once for each number.");
    if (request.inputs.size() > 1) throw Error("Training is timed on one project.");
    TrainOptions options = request.options;
    const bool on_gpus = devices.first_gpu.has_value();
    options.quality = request.quality.value_or(on_gpus ? Quality::standard : Quality::draft);
    const Scene scene = request.inputs.empty() ? ball_scene(32, on_gpus ? 768 : 320) : newest_scene(request.inputs[0]);
    report_scaling(scene, options, devices, {request.scaling, request.pcie_limit}, out);
}

int time_stages(const BenchRequest& bench, std::ostream& out) {
    const DraftFolder scratch(std::filesystem::temp_directory_path() /
                              formatted("gradina-bench-{:08x}", std::random_device()()));
    Request request{.inputs = bench.inputs, .sample = bench.inputs.empty(), .outputs = {scratch.path() / "mesh.glb"}};
    request.changes.emplace_back([&](Settings& settings) {
        settings.devices = bench.devices;
        settings.training = bench.options;
        settings.training.quality = bench.quality.value_or(Quality::standard);
    });
    Snapshot last;
    std::map<Stage, double> peak_bytes;
    const int status = run_request(request, [&](const Snapshot& now) {
        last = now;
        if (now.running) peak_bytes[*now.running] = std::max<double>(peak_bytes[*now.running], resident_memory());
    });
    if (status != 0) return status;
    const std::vector<View>& views = last.solution->scene.views;
    out << formatted("{} views of {}x{}, trained on {}\n", views.size(), views[0].camera.lens.width,
                     views[0].camera.lens.height, last.devices)
        << "Stage    Seconds  Peak, GB\n";
    for (const Stage stage : stages)
        out << formatted("{:8}{:8.1f}{:10.2f}\n", name_of(stage), last.status(stage).seconds, peak_bytes[stage] / 1e9);
    return 0;
}

}  // namespace

int run_bench(const BenchRequest& request, std::ostream& out) {
    if (!request.scaling && !request.pcie_limit && std::ranges::none_of(request.inputs, is_project))
        return time_stages(request, out);
    time_training(request, out);
    return 0;
}

}  // namespace gradina

#include "app/cli/bench.h"

#include "app/devices.h"
#include "core/base/error.h"
#include "core/project/work.h"
#include "core/solve/solution.h"
#include "core/train/ball_scene.h"
#include "core/train/scaling.h"

namespace gradina {
namespace {

Scene newest_scene(const std::filesystem::path& project) {
    const auto finished = [](const Work& work) { return work.finished; };
    const std::optional<Work> import = find_work(project, Stage::import, finished);
    const std::optional<Work> solve = import ? find_work(import->folder, Stage::solve, finished) : std::nullopt;
    if (!solve) throw Error("\"{}\" is not a project with solved cameras.", project.string());
    return load_scene(solve->result());
}

}  // namespace

void run_bench(const BenchRequest& request, std::ostream& out) {
    const OpenRanks devices = choose_devices(request.devices);
    if (request.scaling && devices.processes != nullptr)
        throw Error("The launcher has fixed the number of ranks: launch `gradina bench` once for each number.");
    TrainOptions options = request.options;
    const bool on_gpus = devices.names.front().starts_with("GPU");
    options.quality = request.quality.value_or(on_gpus ? Quality::standard : Quality::draft);
    const Scene scene = request.project.empty() ? ball_scene(32, on_gpus ? 768 : 320) : newest_scene(request.project);
    report_scaling(scene, options, devices, {request.scaling, request.pcie_limit}, out);
}

}  // namespace gradina

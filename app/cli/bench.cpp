#include "app/cli/bench.h"

#include "app/devices.h"
#include "core/base/error.h"
#include "core/train/ball_scene.h"
#include "core/train/scaling.h"

namespace gradina {

void run_bench(const BenchRequest& request, std::ostream& out) {
    const OpenRanks devices = choose_devices(request.devices);
    if (request.scaling && devices.processes != nullptr)
        throw Error("The launcher has fixed the number of ranks: launch `gradina bench` once for each number.");
    TrainOptions options = request.options;
    const bool on_gpus = devices.names.front().starts_with("GPU");
    options.quality = on_gpus ? Quality::standard : Quality::draft;
    report_scaling(ball_scene(32, on_gpus ? 768 : 320), options, devices, {request.scaling, request.pcie_limit}, out);
}

}  // namespace gradina

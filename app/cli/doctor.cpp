#include "app/cli/doctor.h"

#include <algorithm>
#include <ostream>

#include "app/devices.h"
#include "app/launch.h"
#include "core/base/format.h"
#include "core/base/system.h"
#include "core/train/ball_scene.h"

namespace gradina {
namespace {

// Says whether all passed.
bool report_gpus(std::ostream& out) {
    const std::vector<std::string> names = gpu_names();
    out << "Driver: " << gpu_driver().value_or("none in use") << '\n';
    const std::vector<std::optional<std::string>> refusals = gpu_refusals(gpu_numbers());
    for (std::size_t k = 0; k < names.size(); ++k) {
        out << formatted("GPU {}: {}: {}.\n", k, names[k],
                         refusals[k] ? "refused, as " + *refusals[k] : "agrees with the CPU");
    }
    return std::ranges::none_of(refusals, [](const auto& refusal) { return refusal.has_value(); });
}

void report_links(const Performance& performance, std::ostream& out) {
    out << formatted("\nLinks, in GB/s from each row to each column; a hop takes {:.1f} µs.\n{:12}",
                     1e6 * performance.links.hop_seconds, "");
    for (const DeviceStatus& device : performance.devices) out << formatted("{:>16}", device.name);
    for (std::size_t from = 0; from < performance.devices.size(); ++from) {
        const DeviceStatus& device = performance.devices[from];
        out << formatted("\n{:12}", device.name);
        for (std::size_t to = 0; to < device.links.size(); ++to) {
            const double speed = performance.links.bytes_per_second[from][to] / 1e9;
            out << formatted("{:>16}", from == to ? "-" : formatted("{} {:.1f}", device.links[to], speed));
        }
    }
    out << '\n';
}

// The ranks check the data that they exchange on meeting, and then train a little together.
bool test_ranks(const OpenRanks& devices, std::ostream& out) {
    const Scene scene = ball_scene(16, 48);
    Training training(scene, {}, devices);
    training.start({});
    for (int step = 0; step < 20; ++step) training.step();
    const Performance performance = training.performance();
    if (performance.devices.size() > 1) report_links(performance, out);
    for (const Event& event : training.take_events()) {
        if (!event.label.empty() && !event.sentence.empty()) out << event.sentence << '\n';
    }
    const bool passed = performance.devices.size() == devices.names.size();
    out << formatted("\nSelf-test on {}: {}.\n", training.devices(), passed ? "passed" : "failed");
    return passed;
}

}  // namespace

int run_doctor(std::ostream& out) {
    out << describe_machine() << formatted("\nFree memory: {:.1f} GB\n", static_cast<double>(spare_memory()) / 1e9);
    const bool gpus_pass = report_gpus(out);
    out.flush();
    const bool only_cpu = gpu_names().empty() && Launch::processes() == nullptr;
    OpenRanks devices = choose_devices(only_cpu ? "cpu:2" : "auto");
    devices.automatic = false;
    return test_ranks(devices, out) && gpus_pass ? 0 : 1;
}

}  // namespace gradina

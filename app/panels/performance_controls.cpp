// What sets training's speed, and the state of the devices and their links.
#include <cmath>

#include "app/devices.h"
#include "app/panels/workspace.h"
#include "app/widgets/controls.h"
#include "app/wording.h"
#include "core/base/format.h"

namespace gradina {
namespace {

using ui::px;

constexpr int usual_classic_batch = 1024;  // shown until a run has fitted its own

// The words of `--devices`, each with its name on the screen.
std::vector<std::pair<std::string, std::string>> device_choices() {
    static const std::vector<std::string> gpus = gpu_names();
    std::vector<std::pair<std::string, std::string>> choices{{"auto", "Automatic"}};
    std::string first_few = "0";
    for (std::size_t i = 0; i < gpus.size(); ++i)
        choices.emplace_back(std::to_string(i), formatted("GPU {}: {}", i, gpus[i]));
    for (std::size_t i = 1; i < gpus.size(); ++i)
        choices.emplace_back(first_few += formatted(",{}", i), formatted("{} GPUs", i + 1));
    choices.insert(choices.end(), {{"cpu", "CPU"}, {"cpu:2", "CPU, 2 ranks"}, {"cpu:4", "CPU, 4 ranks"}});
    return choices;
}

void draw_devices(std::string& devices) {
    const auto choices = device_choices();
    std::string shown = devices;
    for (const auto& [value, name] : choices) shown = value == devices ? name : shown;
    ImGui::SetNextItemWidth(ui::share_of_row());
    const bool is_open = ImGui::BeginCombo("##devices", shown.c_str());
    if (!is_open) {
        ui::landmark("Devices");
        ui::tooltip("What does the training. It can be changed at any time");
        return;
    }
    for (const auto& [value, name] : choices) {
        if (ImGui::Selectable(name.c_str(), value == devices)) devices = value;
        ui::landmark(name);
    }
    ImGui::EndCombo();
}

int nearest_power_of_two(double value) { return 1 << std::lround(std::log2(value)); }

void draw_batch(TrainOptions& options, const Snapshot& state) {
    const bool measured = state.history && state.performance;
    const int usual = options.method == MethodKind::gradina ? default_rays_per_batch : usual_classic_batch;
    const int in_force = options.rays_per_batch.value_or(measured ? state.performance->rays_per_batch : usual);
    if (double rays = in_force; ui::slider(
            "Rays per batch", say_count(in_force), rays, least_rays_per_batch(options.method), most_rays_per_batch,
            "How many pixels each step learns from, over all devices. More keeps a big GPU busy; fewer takes "
            "more steps in the "
            "same time")) {
        options.rays_per_batch = nearest_power_of_two(rays);
    }
    if (bool automatic = !options.rays_per_batch;
        ui::toggle("Automatic batch", automatic, "Grow the batch while that makes training faster"))
        options.rays_per_batch = automatic ? std::nullopt : std::optional(in_force);
    if (double batches = options.accumulation;
        ui::slider("Batches per step", say_count(options.accumulation), batches, 1, most_accumulation,
                   "Devices exchange results once a step, so more batches make a slow link matter less")) {
        options.accumulation = nearest_power_of_two(batches);
    }
}

std::string say_reading(const DeviceReading& reading) {
    std::string text = reading.utilisation
                           ? formatted("{:.0f}% {}", 100 * *reading.utilisation, reading.gpu ? "busy" : "CPU use")
                           : "";
    if (reading.memory_used) text += formatted("  {:.1f} GB", *reading.memory_used / 1e9);
    if (reading.celsius) text += formatted("  {:.0f} °C", *reading.celsius);
    if (reading.watts) text += formatted("  {:.0f} W", *reading.watts);
    return text;
}

// A row for each sender and a column for each receiver.
void draw_links(const Performance& performance) {
    const int ranks = static_cast<int>(performance.devices.size());
    ui::heading("Links, GB/s");
    const ui::Font font(12);
    const float width = ui::share_of_row() / ranks;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    for (int from = 0; from < ranks; ++from) {
        for (int to = 0; to < ranks; ++to) {
            const ui::Area cell{corner + ImVec2{width * to, px(32) * from}, {width, px(30)}};
            const ui::Area line{cell.corner, {width, px(15)}};
            const DeviceStatus& sender = performance.devices[from];
            ui::hotspot(formatted("Link {} {}", from, to), cell);
            if (from == to) {
                ui::label(cell, width > ui::text_size(sender.name).x ? sender.name : std::to_string(from),
                          ui::colour::accent, {0.5F, 0.5F});
                continue;
            }
            ui::tooltip(formatted("From {} to {}, as measured", sender.name, performance.devices[to].name));
            ui::label(line, formatted("{:.3g}", performance.links.bytes_per_second[from][to] / 1e9), ui::colour::text,
                      {0.5F, 0.5F});
            ui::label({line.corner + px(0, 15), line.size}, sender.links[to], ui::colour::muted, {0.5F, 0.5F});
        }
    }
}

void draw_device_states(const Performance& performance) {
    constexpr std::size_t most_in_table = 16;
    const std::size_t ranks = performance.devices.size();
    for (const DeviceStatus& device : performance.devices) {
        const ui::Font font(ui::Font::small);
        ui::fact(device.name, say_reading(device.reading));
        ui::tooltip(formatted("{}; it takes {:.0f}% of the rays", device.model, 100 * device.share));
    }
    if (ranks > 1 && ranks <= most_in_table && performance.links.bytes_per_second.size() == ranks)
        draw_links(performance);
}

}  // namespace

void draw_speed_controls(Document& document) {
    const Snapshot& state = document.state();
    ui::heading("Devices and speed");
    draw_devices(document.draft.devices);
    draw_batch(document.draft.training, state);
    if (!state.history || !state.performance) return;
    ui::fact("Steps so far", say_count(state.totals.iterations));
    draw_device_states(*state.performance);
}

}  // namespace gradina

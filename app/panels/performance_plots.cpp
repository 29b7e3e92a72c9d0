// Where training's time goes, and the advisor's word on it.
#include <array>
#include <ranges>

#include "app/panels/chart.h"
#include "app/panels/workspace.h"
#include "app/widgets/controls.h"
#include "core/base/format.h"

namespace gradina {
namespace {

using ui::px;
namespace colour = ui::colour;

struct Phase {
    const char* name;
    ImU32 tint;
    double Sample::* seconds;
};

// From the axis up.
constexpr std::array<Phase, 4> phases{{{"Compute", colour::blue, &Sample::compute_seconds},
                                       {"Exchange", colour::bad, &Sample::exposed_seconds},
                                       {"Waiting", colour::warning, &Sample::waiting_seconds},
                                       {"Host", colour::muted, &Sample::host_seconds}}};

double stacked_ms(const Sample& sample, std::size_t count) {
    double seconds = 0;
    for (const Phase& phase : std::span(phases).first(count)) seconds += sample.*phase.seconds;
    return sample.ms(seconds);
}

Chart step_chart(const std::vector<Sample>& samples) {
    const auto whole = [](const Sample& sample) {
        return std::max(stacked_ms(sample, phases.size()), sample.iteration_ms());
    };
    Chart chart{"Step time",
                "Milliseconds for a step: computing, the exchange between devices where computing does not hide it, "
                "waiting for "
                "slower devices, and waiting for the rest of the program",
                formatted("{:.1f} ms", whole(samples.back())), colour::text, series_of(samples, whole)};
    for (std::size_t count = phases.size(); count > 0; --count)
        chart.bands.push_back({series_of(samples, [=](const Sample& sample) { return stacked_ms(sample, count); }),
                               phases[count - 1].tint});
    return chart;
}

Chart exchange_chart(const std::vector<Sample>& samples) {
    return {
        "All-reduce",
        "Milliseconds in each step that devices exchange results. Only the red part holds training up",
        formatted("{:.2f} ms", samples.back().all_reduce_ms()),
        colour::accent,
        series_of(samples, &Sample::all_reduce_ms),
        true,
        {{series_of(samples, [](const Sample& sample) { return sample.ms(sample.exposed_seconds); }), colour::bad}}};
}

Chart use_chart(const std::vector<Sample>& samples, bool gpu) {
    return {gpu ? "GPU use" : "CPU use",
            gpu ? "How much of the time the GPUs are running, in per cent, as their driver tells"
                : "How busy training keeps its threads, in per cent",
            formatted("{:.0f}%", 100 * samples.back().mean_utilisation()), colour::good,
            series_of(samples, &Sample::mean_utilisation, 100)};
}

// The key to the phases on the right, and the advice in the rest of the line.
void draw_advice(const Advice& advice) {
    const ui::Font font(ui::Font::small);
    ui::Area rest{ImGui::GetCursorScreenPos(), {ImGui::GetContentRegionAvail().x, px(16)}};
    for (const Phase& phase : std::views::reverse(phases)) {
        ui::label(rest, phase.name, phase.tint, {1, 0.5F});
        rest.size.x = std::max(1.0F, rest.size.x - ui::text_size(phase.name).x - px(10));
    }
    ui::label(rest, advice.sentence, advice.bottleneck == Bottleneck::none ? colour::muted : colour::warning);
    ui::hotspot("Advice", rest);
    if (!advice.sentence.empty()) ui::tooltip(advice.sentence);
    ImGui::SetCursorScreenPos(rest.corner + px(0, 19));
}

}  // namespace

void draw_performance(const Snapshot& state) {
    if (!has_samples(state)) return;
    const std::vector<Sample>& samples = state.history->samples;
    draw_advice(state.performance->advice);
    draw_charts(*state.history,
                std::array{step_chart(samples), exchange_chart(samples),
                           use_chart(samples, state.performance->devices.front().name.starts_with("GPU")),
                           speed_chart(*state.history)});
}

}  // namespace gradina

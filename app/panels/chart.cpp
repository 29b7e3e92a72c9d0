#include "app/panels/chart.h"

#include <implot.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "app/widgets/controls.h"
#include "core/base/format.h"

namespace gradina {
namespace {

using ui::px;
namespace colour = ui::colour;

void draw_marks(const History& history, bool named) {
    for (std::size_t i = 0; i < history.marks.size(); ++i) {
        const Mark& mark = history.marks[i];
        ImPlot::SetNextLineStyle(ImColor(ui::faded(colour::text, 0.45F)), px(1));
        ImPlot::PlotInfLines("##change", &mark.end, 1);
        if (!named || i + 3 < history.marks.size()) continue;  // more labels would hide the line
        ImPlot::Annotation(mark.end, ImPlot::GetPlotLimits().Y.Max, ImColor(colour::control), px(1, 1 + 16 * (i % 3)),
                           true, "%s", mark.label.c_str());
    }
}

// Leaves out the highest fiftieth, as one slow step would flatten the rest.
std::pair<double, double> range_of(const Chart& chart) {
    std::vector<double> values = chart.series.y;
    if (values.empty()) return {0, 40};
    std::ranges::sort(values);
    if (!chart.from_zero) return {values.front() - 1, values.back() + 1};
    return {0, std::max(1e-6, 1.2 * values[values.size() * 49 / 50])};
}

// Two to four round numbers: ImPlot's own ticks crowd so small a plot.
void set_ticks(ImAxis axis, double low, double high, double unit, const char* suffix) {
    const double least = (high - low) / unit / 3.5;
    const double decade = std::pow(10, std::floor(std::log10(least)));
    const double step = decade * (least > 5 * decade ? 10 : least > 2 * decade ? 5 : 2);
    std::vector<double> values;
    std::vector<std::string> texts;
    for (int i = static_cast<int>(std::ceil(low / unit / step)); i * step * unit < std::lerp(low, high, 0.93); ++i) {
        values.push_back(i * step * unit);
        texts.push_back(formatted("{:.4g}{}", i * step, i == 0 ? "" : suffix));
    }
    const std::vector labels(std::from_range, texts | std::views::transform(&std::string::c_str));
    ImPlot::SetupAxisTicks(axis, values.data(), static_cast<int>(values.size()), labels.data());
}

void draw_chart(const Chart& chart, const History& history, const ui::Area& area, bool names_marks) {
    const ui::Area head{area.corner, {area.size.x, px(18)}};
    ui::hotspot(formatted("{} plot", chart.name), head);
    ui::tooltip(chart.tip);
    ui::label(head, chart.name, colour::muted);
    ui::label(head, chart.latest, chart.tint, {1, 0.5F});

    const ui::Font font(12);
    ImGui::SetCursorScreenPos(area.corner + px(0, 18));
    if (!ImPlot::BeginPlot(chart.name, area.size - px(0, 18),
                           ImPlotFlags_CanvasOnly | ImPlotFlags_NoInputs | ImPlotFlags_NoFrame))
        return;
    const double start = history.samples.front().end;
    const double end = start + std::max(5.0, (history.samples.back().end - start) * 1.02);
    const auto [low, high] = range_of(chart);
    ImPlot::SetupAxesLimits(start, end, low, high, ImPlotCond_Always);
    set_ticks(ImAxis_X1, start, end, end > 3 * 60 ? 60 : 1, end > 3 * 60 ? " min" : " s");
    set_ticks(ImAxis_Y1, low, high, 1, "");
    const auto shade = [&](const Series& series, ImU32 tint, float opacity) {
        ImPlot::SetNextFillStyle(ImColor(tint), opacity);
        ImPlot::PlotShaded("##shade", series.x.data(), series.y.data(), static_cast<int>(series.x.size()), low);
    };
    shade(chart.series, chart.tint, 0.12F);
    for (const Band& band : chart.bands) shade(band.top, band.tint, 1);
    ImPlot::SetNextLineStyle(ImColor(chart.tint));
    ImPlot::PlotLine("##line", chart.series.x.data(), chart.series.y.data(), static_cast<int>(chart.series.x.size()));
    draw_marks(history, names_marks);
    ImPlot::EndPlot();
    if (chart.series.x.empty()) ui::label(ui::item_area(), chart.when_empty, colour::muted, {0.6F, 0.4F});
}

}  // namespace

void draw_charts(const History& history, std::span<const Chart> charts) {
    const ui::Font font(ui::Font::small);
    const ui::Area all{ImGui::GetCursorScreenPos(), ImGui::GetContentRegionAvail()};
    const float pitch = (all.size.x + px(18)) / charts.size();
    for (std::size_t i = 0; i < charts.size() && all.size.y > px(40); ++i)
        draw_chart(charts[i], history, {all.corner + ImVec2{pitch * i, 0}, {pitch - px(18), all.size.y}},
                   i + 1 == charts.size());
}

bool has_samples(const Snapshot& state) {
    if (state.history && !state.history->samples.empty()) return true;
    ui::hint("The plots appear here once training is under way.");
    return false;
}

Chart speed_chart(const History& history) {
    const bool slow = history.samples.back().rays_per_second() < 5e4;  // as the classic methods are
    const double unit = slow ? 1e3 : 1e6;
    return {"Rays a second",
            slow ? "Thousands of pixels learnt from each second" : "Millions of pixels learnt from each second",
            formatted("{:.2f} {}", history.samples.back().rays_per_second() / unit, slow ? "k" : "M"),
            IM_COL32(186, 148, 240, 255), series_of(history.samples, &Sample::rays_per_second, 1 / unit)};
}

}  // namespace gradina

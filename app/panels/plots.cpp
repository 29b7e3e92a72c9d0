// How well training is going.
#include "app/panels/chart.h"
#include "app/panels/workspace.h"
#include "core/base/format.h"

namespace gradina {
namespace {

namespace colour = ui::colour;

std::vector<Chart> charts_of(const History& history) {
    const std::vector<Sample>& samples = history.samples;
    const Sample& last = samples.back();
    const std::string psnr = history.scores.empty() ? "" : formatted("{:.1f} dB", history.scores.back().psnr);
    return {
        {"Loss",
         "How far the model's colours are from the photos. Lower is better; it jumps when finer detail is taken on",
         formatted("{:.4f}", last.mean_loss()), colour::accent, series_of(samples, &Sample::mean_loss)},
        {"PSNR",
         "How well the model predicts photos that it is not trained on. Higher is better. It is measured in the "
         "studio, when there are enough photos to spare some",
         psnr,
         colour::good,
         series_of(history.scores, &Score::psnr),
         false,
         {},
         "Needs 48 photos or more"},
        speed_chart(history),
    };
}

}  // namespace

void draw_plots(const Snapshot& state) {
    if (has_samples(state)) draw_charts(*state.history, charts_of(*state.history));
}

}  // namespace gradina

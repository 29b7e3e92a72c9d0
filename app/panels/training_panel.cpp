#include <array>
#include <cmath>

#include "app/panels/workspace.h"
#include "app/widgets/controls.h"
#include "app/wording.h"
#include "core/base/format.h"

namespace gradina {
namespace {

using ui::px;

constexpr double default_seconds = 300;

constexpr std::array<ui::Option, 4> budgets{{{"Draft", "A quick look at the shape"},
                                             {"Standard", "Right for most work"},
                                             {"Fine", "All the detail that the photos hold"},
                                             {"Timed", "As good as it can be in the time that you give it"}}};

void draw_progress(Document& document) {
    const Snapshot& state = document.state();
    const bool running = state.running == Stage::train;
    const bool finished = document.done(Stage::train);
    std::string words = state.history ? "Paused" : "Not started";
    if (running)
        words = !state.history       ? "Finding a first surface"
                : state.seconds_left ? say_time_left(*state.seconds_left)
                                     : "Training";
    if (finished) words = "Finished in " + say_duration(state.status(Stage::train).seconds);
    ui::fact(formatted("{:.0f}%", std::floor(100 * state.totals.progress)), words);
    ImGui::Dummy({ui::share_of_row(), px(6)});
    ui::progress_bar(ui::item_area(), state.totals.progress);
    if (finished && ui::button("Train longer", "Go on for as long again", {.width = ui::share_of_row()})) {
        document.draft.training.seconds = std::ceil(2 * state.totals.seconds);
        document.run({});
    }
    if (state.history && !finished &&
        ui::button("Stop and make the mesh", "Use the surface as it is now. You can go on training afterwards",
                   {.width = ui::share_of_row()})) {
        document.run({Stage::mesh, Stage::mesh});
    }
}

void draw_budget(Document& document) {
    TrainOptions& options = document.draft.training;
    ui::heading("Quality");
    int index = options.seconds ? 3 : static_cast<int>(options.quality);
    if (const ui::Font font(14); ui::choose_index("budget", budgets, index)) {
        options.seconds = index == 3 ? std::optional(options.seconds.value_or(default_seconds)) : std::nullopt;
        if (index < 3) options.quality = static_cast<Quality>(index);
    }
    double seconds = options.seconds.value_or(0);
    if (options.seconds && ui::slider("Train for", say_duration(seconds), seconds, 10, 7200,
                                      "The whole training, of which some may be done")) {
        const double step = seconds < 120 ? 5 : seconds < 1200 ? 60 : 300;
        options.seconds = step * std::round(seconds / step);
    }
}

}  // namespace

void draw_training_panel(Workspace& space) {
    ui::title("Training");
    draw_progress(space.document);
    draw_budget(space.document);
    draw_method_controls(space);
    draw_speed_controls(space.document);
}

}  // namespace gradina

// The choice of method, and the classic methods' settings.
#include <array>

#include "app/panels/workspace.h"
#include "app/widgets/controls.h"
#include "core/base/error.h"
#include "core/classic/settings.h"
#include "core/project/method_settings.h"

namespace gradina {
namespace {

constexpr std::array<ui::Option, 3> methods{
    {{"Gradina", "By far the quickest. Another method trains afresh, and the work so far is kept"},
     {"Neuralangelo", "A hash grid with NeuS rendering, scaled to this machine and the time"},
     {"bakedangelo", "sdfstudio's form of Neuralangelo, with proposal sampling and VolSDF rendering"}}};

// A file that is refused changes nothing.
void load_config(Workspace& space, const std::filesystem::path& file) {
    try {
        TrainOptions options = space.document.draft.training;
        options.settings.clear();
        const Config config = read_config(file);
        const std::vector<std::string> idle = take_method_settings(config.settings, options);
        space.config_remark = formatted("Took the settings of \"{}\".", file.filename().string());
        for (const auto& notes : {config.notes, idle}) {
            for (const std::string& note : notes) space.config_remark += ' ' + note;
        }
        space.document.draft.training = options;
    } catch (const Error& error) {
        space.config_remark = error.what();
    }
}

}  // namespace

void draw_method_controls(Workspace& space) {
    TrainOptions& options = space.document.draft.training;
    ui::heading("Method");
    {
        const ui::Font font(14);
        if (MethodKind method = options.method; ui::choose("method", methods, method)) {
            change_method(options, method);
            space.config_remark.clear();
        }
    }
    if (options.method == MethodKind::gradina) return;
    if (bool sparse = options.exchange == GradientExchange::sparse;
        ui::toggle("Sparse exchange", sparse,
                   "Devices send each other only the entries that their rays touched. Switch it off, at any time, to "
                   "see in the plots what sending the whole gradient costs"))
        options.exchange = sparse ? GradientExchange::sparse : GradientExchange::dense;
    if (bool full = classic::wants_full_size(options.settings);
        ui::toggle("Published size", full, "Scale nothing down for the device's speed or the time. It trains afresh")) {
        options.settings.erase(classic::full_size_setting);
        if (full) options.settings[classic::full_size_setting] = "true";
    }
    if (ui::button("Load settings…", "From one of Neuralangelo's YAML files", {.width = ui::share_of_row(2)})) {
        space.browser.ask_to_open("Choose a YAML file",
                                  [&space](const std::filesystem::path& file) { load_config(space, file); });
    }
    ImGui::SameLine();
    if (ui::button("Reset", "Go back to the published settings",
                   {.width = ui::share_of_row(), .enabled = !options.settings.empty()})) {
        options.settings.clear();
        space.config_remark.clear();
    }
    if (!space.config_remark.empty()) ui::hint(space.config_remark);
}

}  // namespace gradina

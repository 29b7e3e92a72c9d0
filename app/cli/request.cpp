#include "app/cli/request.h"

#include <algorithm>
#include <ranges>

#include "app/paths.h"
#include "core/project/method_settings.h"

namespace gradina {

namespace fs = std::filesystem;

fs::path Request::project_folder() const {
    return project.empty() ? fs::path(outputs.mesh).replace_extension(".gradina") : project;
}

std::vector<std::string> Request::amend(Settings& settings) const {
    const Settings saved = settings;
    if (from_defaults) settings = {};
    if (sample || !inputs.empty()) settings.inputs.clear();
    if (sample) settings.inputs.push_back(full_path(sample_video()));
    settings.inputs.append_range(inputs | std::views::transform(full_path));

    // Corrections made in the studio have no option, so they stay for as long as the capture does.
    const bool same_capture = settings.inputs == saved.inputs;
    settings.framing = saved.framing;
    settings.solving.switched_off = same_capture ? saved.solving.switched_off : std::vector<std::string>{};
    settings.solving.switched_on = same_capture ? saved.solving.switched_on : std::vector<std::string>{};
    settings.importing.trims = same_capture ? saved.importing.trims : std::map<int, Trim>{};
    if (plan.last == Stage::mesh) {  // these are asked for each time
        settings.bake_onto.clear();
        settings.exporting.largest_piece = false;
    }

    if (classic.method) change_method(settings.training, *classic.method);
    if (classic.replaces) settings.training.settings.clear();
    std::vector<std::string> idle = plan.first <= Stage::train
                                        ? take_method_settings(classic.settings, settings.training)
                                        : name_as_idle(classic.settings);
    const Settings before = settings;
    for (const auto& change : changes) change(settings);
    if (settings.training.method == MethodKind::gradina &&
        (settings.meshing != before.meshing || settings.training.exchange != before.training.exchange))
        idle.emplace_back("--exchange, --resolution and --block_res have no effect on the default method.");
    return idle;
}

}  // namespace gradina

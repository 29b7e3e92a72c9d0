#include "app/cli/request.h"

#include <algorithm>

#include "app/paths.h"

namespace gradina {

namespace fs = std::filesystem;

fs::path Request::project_folder() const {
    return project.empty() ? fs::path(outputs.mesh).replace_extension(".gradina") : project;
}

void Request::amend(Settings& settings) const {
    const Settings saved = settings;
    if (from_defaults) settings = {};
    if (sample || !inputs.empty()) settings.inputs.clear();
    if (sample) settings.inputs.push_back(full_path(sample_video()));
    std::ranges::transform(inputs, std::back_inserter(settings.inputs), full_path);

    // Corrections made in the studio have no option, so they stay for as long as the capture does.
    const bool same_capture = settings.inputs == saved.inputs;
    settings.framing = saved.framing;
    settings.solving.switched_off = same_capture ? saved.solving.switched_off : std::vector<std::string>{};
    settings.solving.switched_on = same_capture ? saved.solving.switched_on : std::vector<std::string>{};
    settings.importing.trims = same_capture ? saved.importing.trims : std::map<int, Trim>{};
    if (plan.last == Stage::mesh) settings.bake_onto.clear();  // it is asked for each time
    for (const auto& change : changes) change(settings);
}

}  // namespace gradina

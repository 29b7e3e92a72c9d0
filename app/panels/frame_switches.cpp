#include "app/panels/frame_switches.h"

#include <algorithm>

namespace gradina {

// The lists are kept sorted, so that the same choice is always the same settings.
bool is_on(const SolveOptions& options, const Frame& frame) {
    return frame.blurred ? std::ranges::binary_search(options.switched_on, frame.name)
                         : !std::ranges::binary_search(options.switched_off, frame.name);
}

void switch_frame(SolveOptions& options, const Frame& frame, bool on) {
    std::erase(options.switched_on, frame.name);
    std::erase(options.switched_off, frame.name);
    if (on != frame.blurred) return;
    std::vector<std::string>& names = on ? options.switched_on : options.switched_off;
    names.insert(std::ranges::lower_bound(names, frame.name), frame.name);
}

std::string why_left_out(const Document& document, const Frame& frame) {
    if (!is_on(document.draft.solving, frame)) return frame.blurred ? "it is blurred" : "you switched it off";
    const auto& solution = document.state().solution;
    if (!solution) return "";
    const auto found = std::ranges::find(solution->left_out, frame.name, &LeftOut::name);
    return found == solution->left_out.end() ? "" : found->reason;
}

}  // namespace gradina

// What the job is doing, and the log of what it has said.

#include "app/panels/workspace.h"
#include "app/widgets/controls.h"
#include "app/wording.h"
#include "core/base/format.h"

namespace gradina {

using ui::px;
namespace colour = ui::colour;

void draw_status_bar(const Workspace& space, const ui::Area& area) {
    const Snapshot& state = space.document.state();
    const ui::Font font(ui::Font::small);
    const float devices_width = ui::text_size(state.devices).x;
    ui::Area line{area.corner + px(16, 0), area.size - px(32, 0)};
    ui::label(line, state.devices, colour::muted, {1, 0.5F});
    line.size.x -= devices_width + px(24);
    if (!state.running) {
        const bool logged = space.remark.empty() && !state.log->empty();
        const std::string& said = logged ? state.log->back().text : space.remark;
        ui::label(line, space.document.loading() ? "Loading the earlier work…" : said, colour::muted);
        return;
    }
    ui::progress_bar({{line.corner.x, line.centre().y - px(2.5F)}, px(140, 5)}, state.fraction);
    std::string text = state.activity;
    if (state.fraction > 0) text += formatted("  ·  {:.0f}%", std::floor(100 * state.fraction));
    if (state.seconds_left) text += "  ·  " + say_time_left(*state.seconds_left);
    ui::label({line.corner + px(152, 0), line.size - px(152, 0)}, text, colour::text);
}

void draw_log(const Snapshot& state) {
    const ui::Font font(14);
    if (state.log->empty()) ui::hint("Nothing to report.");
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(4));
    for (const Note& note : *state.log) ui::paragraph(note.text, note.failure ? colour::bad : colour::text);
    ImGui::PopStyleVar();
    if (ImGui::GetScrollY() >= ImGui::GetScrollMaxY()) ImGui::SetScrollHereY(1);
}

}  // namespace gradina

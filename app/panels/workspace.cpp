#include "app/panels/workspace.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "app/widgets/controls.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/format.h"

namespace gradina {
namespace {

using ui::Area;
using ui::px;
namespace colour = ui::colour;

constexpr ImGuiWindowFlags fixed = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

constexpr std::array<ui::Option, 4> tabs{{{"Filmstrip", "The frames that were chosen from the capture"},
                                          {"Plots", "How training is going"},
                                          {"Performance", "Where training's time goes, and what holds it back"},
                                          {"Log", "All that Gradina has had to say"}}};

void follow_capture(Workspace& space) {
    const auto& capture = space.document.state().capture;
    if (!capture) return;
    if (const auto before = std::exchange(space.capture_drawn, capture); before && before != capture) {
        const Frame& picked = before->frames[space.frame];
        const auto unlikeness = [&](const Frame& frame) {
            return std::tuple(frame.name != picked.name, frame.clip != picked.clip,
                              std::abs(frame.seconds - picked.seconds));
        };
        space.frame =
            static_cast<int>(std::ranges::min_element(capture->frames, {}, unlikeness) - capture->frames.begin());
        space.reveal_frame = true;
    }
}

void draw_side(Workspace& space) {
    constexpr std::array panels{draw_frames_panel, draw_cameras_panel, draw_framing_panel, draw_training_panel,
                                draw_export_panel};
    panels[static_cast<std::size_t>(space.document.step())](space);
}

// In place of a picture that is not there yet.
void draw_waiting(const Document& document, const Area& area) {
    const Snapshot& state = document.state();
    const auto line = [&](float y) { return Area{{area.corner.x, area.centre().y + px(y)}, {area.size.x, px(24)}}; };
    const char* doing =
        state.running == Stage::solve ? "Finding where each frame was shot from" : "Choosing the sharpest frames";
    const char* missing = state.capture ? "The cameras are not found yet" : "No frames are imported yet";
    {
        const ui::Font font(19, true);
        ui::label(line(-44),
                  state.running        ? doing
                  : document.at_rest() ? missing
                                       : "Opening",
                  colour::text, {0.5F, 0.5F});
    }
    if (state.running) ui::progress_bar({area.centre() - px(150, 3), px(300, 6)}, state.fraction);
    const std::string next_step = document.at_rest() ? "Press the orange button to go on" : "";
    ui::label(line(state.running ? 14 : -12), state.running ? state.activity : next_step, colour::muted, {0.5F, 0.5F});
}

void draw_centre(Workspace& space, const Area& area) {
    const Snapshot& state = space.document.state();
    if (space.document.step() != Step::frames && state.solution) {
        space.viewport.draw(space.document, space.pictures, area);
        space.animating = space.viewport.animating();
        return;
    }
    space.document.wish({});
    if (space.document.step() == Step::frames && state.capture) {
        draw_photo_view(space, area);
    } else {
        draw_waiting(space.document, area);
    }
}

void save_plots(Workspace& space) {
    const auto write = [&space, history = space.document.state().history](const std::filesystem::path& path) {
        try {
            write_atomically(path, history->csv());
            space.remark = formatted("Wrote \"{}\".", path.string());
        } catch (const Error& error) {
            space.remark = error.what();
        }
    };
    space.browser.ask_to_save("Save the plots' numbers",
                              std::filesystem::path(space.document.folder()).replace_extension(".csv"), write);
}

void draw_dock(Workspace& space) {
    const Snapshot& state = space.document.state();
    {
        const ui::Font font(14);
        ui::choose("tabs", tabs, space.tab, false);
    }
    const Area rest{ImGui::GetCursorScreenPos(), ImGui::GetContentRegionAvail()};
    if ((space.tab == DockTab::plots || space.tab == DockTab::performance) && state.history) {
        ImGui::SetCursorScreenPos({rest.end().x - px(90), rest.corner.y - px(37)});
        if (ui::button("Save CSV", "Write the plots' numbers to a file", {ui::Emphasis::quiet, px(90)}))
            save_plots(space);
    }
    if (rest.size.y < px(20)) return;
    if (space.tab == DockTab::frames)
        ui::pane("filmstrip", rest, 0, {}, [&] { draw_filmstrip(space); }, ImGuiWindowFlags_HorizontalScrollbar);
    if (space.tab == DockTab::plots) ui::pane("plots", rest, 0, {}, [&] { draw_plots(state); }, fixed);
    if (space.tab == DockTab::performance)
        ui::pane("performance", rest, 0, {}, [&] { draw_performance(state); }, fixed);
    if (space.tab == DockTab::log) ui::pane("log", rest, 0, {}, [&] { draw_log(state); });
}

}  // namespace

Wanted Workspace::draw() {
    follow_capture(*this);
    if (document.state().running) remark.clear();
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    animating = false;
    const float gap = px(3);
    const Area top{{}, {screen.x, px(48)}};
    const Area status{{0, screen.y - px(28)}, {screen.x, px(28)}};
    Wanted wanted = Wanted::nothing;
    ui::pane("top", top, colour::panel, {}, [&] { wanted = draw_top_bar(*this, top); }, fixed);
    if (std::exchange(step_drawn, document.step()) != document.step() && tab != DockTab::log) {
        tab = document.step() >= Step::training ? DockTab::plots : DockTab::frames;
    }

    float& side_width = preferences.side_width;
    float& dock_height = preferences.dock_height;
    side_width = std::max(290.0F, std::min(side_width, screen.x / px(2)));
    dock_height = std::max(44.0F, std::min(dock_height, screen.y / px(1.8F)));
    const float middle = std::max(1.0F, status.corner.y - top.end().y - 2 * gap);
    const Area side{{0, top.end().y + gap}, {std::floor(px(side_width)), middle}};
    const Area centre{
        side.corner + ImVec2{side.size.x + gap, 0},
        {std::max(1.0F, screen.x - side.size.x - gap), std::max(1.0F, std::floor(middle - px(dock_height) - gap))}};
    const Area dock{{centre.corner.x, centre.end().y + gap},
                    {centre.size.x, std::max(1.0F, middle - centre.size.y - gap)}};

    ImGui::PushID(static_cast<int>(document.step()));  // each step has its own scroll position
    ui::pane("side", side, colour::panel, px(16, 14), [this] { draw_side(*this); });
    ImGui::PopID();
    ui::pane("centre", centre, colour::viewport, {}, [&] { draw_centre(*this, centre); }, fixed);
    ui::pane("dock", dock, colour::panel, px(12, 8), [this] { draw_dock(*this); }, fixed);
    ui::pane("status", status, colour::panel, {}, [&] { draw_status_bar(*this, status); }, fixed);
    side_width += ui::splitter("Side edge", {{side.end().x, side.corner.y}, {gap, middle}}, 0);
    dock_height -= ui::splitter("Dock edge", {{dock.corner.x, centre.end().y}, {dock.size.x, gap}}, 1);
    return wanted;
}

}  // namespace gradina

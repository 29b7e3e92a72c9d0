// The menu, the steps of the workflow, undo, and the one button that always does the next thing.
#include <array>

#include "app/panels/workspace.h"
#include "app/widgets/controls.h"
#include "core/base/format.h"

namespace gradina {
namespace {

using ui::Area;
using ui::px;
namespace colour = ui::colour;

struct StepInfo {
    const char* name;
    const char* tip;
    Stage stage;
};

constexpr std::array<StepInfo, 5> steps{{
    {"Frames", "Check, trim and add to the pictures (Ctrl+1)", Stage::import},
    {"Cameras", "See where each picture was shot from (Ctrl+2)", Stage::solve},
    {"Framing", "Box in the subject, level it and give it its true size (Ctrl+3)", Stage::solve},
    {"Training", "Watch the surface form (Ctrl+4)", Stage::train},
    {"Export", "Check the finished mesh and write it (Ctrl+5)", Stage::mesh},
}};

bool menu_item(const char* name, const char* keys, bool ticked = false) {
    const bool clicked = ImGui::MenuItem(name, keys, ticked);
    ui::landmark(name);
    return clicked;
}

void draw_controls_help() {
    ImGui::Dummy(px(400, 0));
    ui::fact("Orbit", "Left or middle drag");
    ui::fact("Pan", "Shift + drag, or Alt + middle drag");
    ui::fact("Zoom", "Wheel, Ctrl + drag, or Alt + right drag");
    ui::fact("Fly", "Hold right, then W A S D Q E");
    ui::fact("Orbit about a spot", "Double-click it");
    ui::fact("Frame all", "Home or F");
    ui::fact("Front, side, top", "Numpad 1, 3, 7");
    ui::fact("View modes", "1 to 8");
    ui::fact("Pause or go on", "Space");
}

Wanted draw_menu(Preferences& preferences) {
    Wanted wanted = ui::shortcut(ImGuiMod_Ctrl | ImGuiKey_W) ? Wanted::close : Wanted::nothing;
    if (ui::button("Menu", "", {ui::Emphasis::quiet})) ImGui::OpenPopup("menu");
    ImGui::SetNextWindowPos({ui::item_area().corner.x, ui::item_area().end().y + px(4)});
    if (!ImGui::BeginPopup("menu")) return wanted;
    if (menu_item("Open…", "Ctrl+O")) wanted = Wanted::open;
    if (menu_item("Close project", "Ctrl+W")) wanted = Wanted::close;
    ImGui::Separator();
    if (ImGui::BeginMenu("Interface size")) {
        if (menu_item("As the screen asks", nullptr, preferences.scale == 0)) preferences.scale = 0;
        for (const float scale : {1.0F, 1.25F, 1.5F, 2.0F}) {
            if (menu_item(formatted("{}%", 100 * scale).c_str(), nullptr, preferences.scale == scale))
                preferences.scale = scale;
        }
        ImGui::EndMenu();
    }
    if (ImGui::BeginMenu("Mouse and keys")) {
        draw_controls_help();
        ImGui::EndMenu();
    }
    ImGui::Separator();
    if (menu_item("Quit", "Ctrl+Q")) wanted = Wanted::quit;
    ImGui::EndPopup();
    return wanted;
}

// A tick when done, a ring that fills while it runs, and otherwise its number.
void draw_badge(const Document& document, int index, ImVec2 centre) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const Stage stage = steps[index].stage;
    if (document.done(stage)) {
        const std::array tick{centre + px(-4, 0), centre + px(-1.5F, 3), centre + px(3.5F, -3.5F)};
        list.AddCircleFilled(centre, px(9), ui::faded(colour::good, 0.2F));
        list.AddPolyline(tick.data(), tick.size(), colour::good, 0, px(1.8F));
        return;
    }
    list.AddCircle(centre, px(9), colour::chosen, 0, px(1.5F));
    const bool running = document.state().running == stage && static_cast<Step>(index) != Step::framing;
    const double fraction = running                 ? document.state().fraction
                            : stage == Stage::train ? document.state().totals.progress
                                                    : 0;
    if (running || fraction > 0) {
        constexpr float quarter_turn = 1.5708F;
        list.PathArcTo(centre, px(8.5F), -quarter_turn, quarter_turn * (4 * std::max(fraction, 0.04) - 1));
        list.PathStroke(colour::accent, 0, px(2.2F));
    }
    const ui::Font font(12, true);
    ui::label({centre - px(9, 9), px(18, 18)}, std::to_string(index + 1), running ? colour::accent : colour::muted,
              {0.5F, 0.5F});
}

void draw_steps(Document& document, const Area& row) {
    const float width = row.size.x / steps.size();
    for (int i = 0; i < std::ssize(steps); ++i) {
        const Area cell{row.corner + ImVec2{i * width, 0}, {width - px(2), row.size.y}};
        if (ui::hotspot(steps[i].name, cell) || ui::shortcut(ImGuiMod_Ctrl | (ImGuiKey_1 + i)))
            document.show(static_cast<Step>(i));
        const bool current = document.step() == static_cast<Step>(i);
        if (current || ImGui::IsItemHovered()) {
            ImGui::GetWindowDrawList()->AddRectFilled(cell.corner, cell.end(),
                                                      current ? colour::hovered : colour::control, px(6));
        }
        const float start = (cell.size.x - ui::text_size(steps[i].name).x - px(25)) / 2;
        draw_badge(document, i, {cell.corner.x + start + px(9), cell.centre().y});
        ui::label({cell.corner + ImVec2{start + px(25), 0}, cell.size}, steps[i].name,
                  current ? colour::text : colour::muted);
        ui::tooltip(steps[i].tip);
    }
}

void draw_next_button(Workspace& space) {
    Document& document = space.document;
    const Snapshot& state = document.state();
    const bool space_bar = ui::shortcut(ImGuiKey_Space);
    const ui::ButtonStyle style{state.running ? ui::Emphasis::plain : ui::Emphasis::primary, px(120)};
    const bool ready = document.done(Stage::mesh) && (document.done(Stage::train) || document.step() == Step::mesh);
    if (state.running == Stage::train && state.history) {
        if (ui::button("Pause", "Save and rest; nothing is lost (Space)", style) || space_bar) document.stop();
    } else if (state.running) {
        if (ui::button("Cancel", "Stop this stage; the ones before it are kept", style)) document.stop();
    } else if (ready) {
        if (ui::button("Export…", "Write the mesh to a file (Ctrl+E)", style)) ask_to_export(space);
    } else {
        const bool paused = state.history && !document.done(Stage::train);
        if (ui::button(paused ? "Continue" : "Make mesh", "Run every stage that is left (Space)", style) || space_bar)
            document.run({});
    }
    if (state.history && ui::shortcut(ImGuiMod_Ctrl | ImGuiKey_E)) ask_to_export(space);
}

void draw_undo(Document& document) {
    const auto pressed = [](const char* name, const char* tip, bool enabled) {
        const bool clicked = ui::button(name, tip, {ui::Emphasis::quiet, px(56), enabled});
        ImGui::SameLine(0, 0);
        return clicked;
    };
    if (pressed("Undo", "Ctrl+Z", document.can_undo()) || ui::shortcut(ImGuiMod_Ctrl | ImGuiKey_Z)) document.undo();
    if (pressed("Redo", "Ctrl+Shift+Z", document.can_redo()) ||
        ui::shortcut(ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_Z) || ui::shortcut(ImGuiMod_Ctrl | ImGuiKey_Y)) {
        document.redo();
    }
}

}  // namespace

Wanted draw_top_bar(Workspace& space, const Area& area) {
    const float y = area.corner.y + px(9);
    ImGui::SetCursorScreenPos({px(6), y});
    const Wanted wanted = draw_menu(space.preferences);

    const float right = area.end().x - px(252);
    const float width = std::min(px(570), right - px(150));
    const float left =
        std::min(std::max(area.centre().x - width / 2, px(space.preferences.side_width)), right - width - px(8));
    {
        const ui::Font font(ui::Font::body, true);
        ui::label({{px(76), y}, {left - px(88), px(30)}}, space.document.folder().stem().string(), colour::text);
    }
    draw_steps(space.document, {{left, y - px(1)}, {width, px(32)}});
    ImGui::SetCursorScreenPos({right, y});
    draw_undo(space.document);
    ImGui::SameLine(0, px(10));
    draw_next_button(space);
    return wanted;
}

}  // namespace gradina

#include "app/widgets/controls.h"

#include <algorithm>
#include <cmath>
#include <string>

namespace gradina::ui {
namespace {

ImU32 ground_of(Emphasis emphasis, bool hovered) {
    if (emphasis == Emphasis::primary) return hovered ? IM_COL32(250, 180, 104, 255) : colour::accent;
    if (hovered) return colour::hovered;
    return emphasis == Emphasis::plain ? colour::control : 0;
}

// Dimmed if the control is disabled.
void fill(const Area& area, ImU32 tint, float rounding) {
    ImGui::GetWindowDrawList()->AddRectFilled(area.corner, area.end(), ImGui::GetColorU32(tint), rounding);
}

float natural_width(const char* name) { return text_size(name).x + px(22); }

}  // namespace

bool hotspot(std::string_view name, const Area& area, ImGuiButtonFlags flags) {
    ImGui::SetCursorScreenPos(area.corner);
    const ImVec2 size{std::max(1.0F, area.size.x), std::max(1.0F, area.size.y)};
    const bool clicked = ImGui::InvisibleButton(std::string(name).c_str(), size, flags);
    landmark(name);
    return clicked;
}

bool button(const char* name, std::string_view tip, const ButtonStyle& style) {
    const bool primary = style.emphasis == Emphasis::primary;
    const Area area{ImGui::GetCursorScreenPos(), {style.width > 0 ? style.width : natural_width(name), px(30)}};
    ImGui::BeginDisabled(!style.enabled);
    const bool clicked = hotspot(name, area);
    fill(area, ground_of(style.emphasis, ImGui::IsItemHovered()), px(6));
    {
        const Font font(Font::body, primary);
        label(area, name, primary ? colour::backdrop : colour::text, {0.5F, 0.5F});
    }
    ImGui::EndDisabled();
    tooltip(tip);
    return clicked;
}

float share_of_row(int count) {
    return std::floor((ImGui::GetContentRegionAvail().x - (count - 1) * ImGui::GetStyle().ItemSpacing.x) / count);
}

bool choose_index(const char* id, std::span<const Option> options, int& index, bool fill_row) {
    float natural = 0;
    for (const Option& option : options) natural += natural_width(option.name);
    const Area row{ImGui::GetCursorScreenPos(), {fill_row ? share_of_row() : natural, px(28)}};
    const float extra = (row.size.x - natural) / options.size();
    fill(row, colour::backdrop, px(6));
    ImGui::PushID(id);
    ImGui::BeginGroup();
    bool clicked = false;
    Area cell{row.corner, {0, row.size.y}};
    for (int i = 0; i < std::ssize(options); ++i) {
        cell = {{cell.end().x, cell.corner.y}, {natural_width(options[i].name) + extra, cell.size.y}};
        if (hotspot(options[i].name, cell)) {
            clicked = true;
            index = i;
        }
        const bool lit = i == index || ImGui::IsItemHovered();
        if (lit)
            fill({cell.corner + px(2, 2), cell.size - px(4, 4)}, i == index ? colour::chosen : colour::control, px(4));
        label(cell, options[i].name, lit ? colour::text : colour::muted, {0.5F, 0.5F});
        tooltip(options[i].tip);
    }
    ImGui::EndGroup();
    ImGui::PopID();
    return clicked;
}

bool toggle(const char* name, bool& on, std::string_view tip) {
    const Area row{ImGui::GetCursorScreenPos(), {share_of_row(), px(22)}};
    const bool clicked = hotspot(name, row);
    on ^= clicked;
    const Area track{{row.end().x - px(34), row.corner.y + px(2)}, px(34, 18)};
    label(row, name, colour::text);
    fill(track, on ? colour::accent : ImGui::IsItemHovered() ? colour::chosen : colour::hovered, px(9));
    fill({track.corner + px(on ? 18 : 2, 2), px(14, 14)}, on ? colour::backdrop : colour::muted, px(7));
    tooltip(tip);
    return clicked;
}

bool slider(const char* name, std::string_view shown, double& value, double least, double most, std::string_view tip) {
    fact(name, shown);
    const Area row{ImGui::GetCursorScreenPos() - px(0, 4), {share_of_row(), px(18)}};
    const Area track{row.corner + px(7, 7), row.size - px(14, 14)};
    hotspot(name, row);
    const bool held = ImGui::IsItemActive();
    if (held) {
        const double along = std::clamp((ImGui::GetMousePos().x - track.corner.x) / track.size.x, 0.0F, 1.0F);
        value = least * std::pow(most / least, along);
    }
    const double fraction = std::clamp(std::log(value / least) / std::log(most / least), 0.0, 1.0);
    progress_bar(track, fraction);
    fill({{row.corner.x + static_cast<float>(fraction) * track.size.x, row.corner.y + px(2)}, px(14, 14)},
         held || ImGui::IsItemHovered() ? IM_COL32_WHITE : colour::text, px(7));
    tooltip(tip);
    return held;
}

void progress_bar(const Area& area, double fraction) {
    fill(area, colour::hovered, area.size.y / 2);
    if (fraction > 0) fill({area.corner, area.size * ImVec2(fraction, 1)}, colour::accent, area.size.y / 2);
}

bool keys_are_free() { return !ImGui::GetIO().WantTextInput && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup); }

bool shortcut(ImGuiKeyChord chord) { return keys_are_free() && ImGui::IsKeyChordPressed(chord); }

void pane(const char* id, const Area& area, ImU32 ground, ImVec2 padding, const std::function<void()>& draw,
          ImGuiWindowFlags flags) {
    ImGui::SetCursorScreenPos(area.corner);
    ImGui::PushStyleColor(ImGuiCol_ChildBg, ground);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
    const bool visible = ImGui::BeginChild(id, area.size, ImGuiChildFlags_AlwaysUseWindowPadding, flags);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
    if (visible) draw();
    ImGui::EndChild();
}

float splitter(const char* name, const Area& area, int axis) {
    hotspot(name, area);
    if (!ImGui::IsItemHovered() && !ImGui::IsItemActive()) return 0;
    ImGui::SetMouseCursor(axis == 0 ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
    fill(area, faded(colour::accent, 0.6F), 0);
    return ImGui::IsItemActive() ? (ImGui::GetMousePos()[axis] - area.centre()[axis]) / px(1) : 0;
}

}  // namespace gradina::ui

#include "app/widgets/text.h"

#include <imgui_internal.h>

#include <algorithm>

namespace gradina::ui {

ImVec2 text_size(std::string_view text) { return ImGui::CalcTextSize(text.begin(), text.end()); }

void paragraph(std::string_view text, ImU32 tint) {
    ImGui::PushStyleColor(ImGuiCol_Text, tint);
    ImGui::PushTextWrapPos(0);
    ImGui::TextUnformatted(text.begin(), text.end());
    ImGui::PopTextWrapPos();
    ImGui::PopStyleColor();
}

void hint(std::string_view text) {
    const Font font(Font::small);
    paragraph(text, colour::muted);
}

void title(std::string_view text) {
    const Font font(21, true);
    paragraph(text);
}

void heading(std::string_view text) {
    ImGui::Dummy(px(0, 2));
    const Font font(Font::body, true);
    paragraph(text);
}

void fact(std::string_view name, std::string_view value) {
    ImGui::Dummy({ImGui::GetContentRegionAvail().x, ImGui::GetTextLineHeight()});
    const Area line = item_area();
    const ImVec2 taken{text_size(name).x + px(12), 0};
    label(line, name, colour::muted);
    label({line.corner + taken, line.size - taken}, value, colour::text, {1, 0.5F});
}

void card(std::string_view text, ImU32 tint) {
    const ImVec2 padding = px(12, 9);
    const float width = ImGui::GetContentRegionAvail().x;
    const float wrap = width - 2 * padding.x;
    ImGui::Dummy({width, ImGui::CalcTextSize(text.begin(), text.end(), false, wrap).y + 2 * padding.y});
    const Area area = item_area();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(area.corner, area.end(), faded(tint, 0.13F), px(6));
    list.AddRect(area.corner, area.end(), faded(tint, 0.45F), px(6));
    list.AddText(nullptr, 0, area.corner + padding, colour::text, text.begin(), text.end(), wrap);
}

void label(const Area& area, std::string_view text, ImU32 tint, ImVec2 align) {
    const ImVec2 size = text_size(text);
    const ImVec2 spare = area.size - size;
    const ImVec2 start = ImFloor(area.corner + ImVec2{std::max(0.0F, spare.x), spare.y} * align);
    ImGui::PushStyleColor(ImGuiCol_Text, tint);
    ImGui::RenderTextEllipsis(ImGui::GetWindowDrawList(), start, {area.end().x + 1, start.y + size.y + px(3)},
                              area.end().x + 1, text.begin(), text.end(), &size);
    ImGui::PopStyleColor();
}

void tooltip(std::string_view text) {
    if (text.empty() || ImGui::IsAnyItemActive() || !ImGui::BeginItemTooltip()) return;
    ImGui::PushTextWrapPos(px(300));
    ImGui::TextUnformatted(text.begin(), text.end());
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

}  // namespace gradina::ui

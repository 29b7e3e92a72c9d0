// Where each named control was drawn in the latest frame, so that the window can be driven from outside.
#pragma once

#include <imgui.h>

#include <optional>
#include <string_view>

namespace gradina::ui {

struct Area {
    ImVec2 corner;
    ImVec2 size;

    [[nodiscard]] ImVec2 end() const { return corner + size; }
    [[nodiscard]] ImVec2 centre() const { return corner + size / 2; }
};

// Of the item drawn last.
Area item_area();

// Names the item drawn last.
void landmark(std::string_view name);

std::optional<Area> find_landmark(std::string_view name);
void clear_landmarks();

}  // namespace gradina::ui

#include "app/widgets/landmarks.h"

#include <map>
#include <string>

namespace gradina::ui {
namespace {

std::map<std::string, Area, std::less<>> landmarks;

}  // namespace

Area item_area() { return {ImGui::GetItemRectMin(), ImGui::GetItemRectSize()}; }

void landmark(std::string_view name) {
    if (ImGui::IsItemVisible()) landmarks[std::string(name)] = item_area();
}

std::optional<Area> find_landmark(std::string_view name) {
    const auto found = landmarks.find(name);
    return found == landmarks.end() ? std::nullopt : std::optional(found->second);
}

void clear_landmarks() { landmarks.clear(); }

}  // namespace gradina::ui

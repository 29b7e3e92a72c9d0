// The studio's colours, type and spacing. Sizes are written at a scale of 1 and pass through `px`.
#pragma once

#include <imgui.h>

namespace gradina::ui {

namespace colour {
constexpr ImU32 backdrop = IM_COL32(18, 19, 22, 255);
constexpr ImU32 panel = IM_COL32(27, 29, 33, 255);
constexpr ImU32 viewport = IM_COL32(38, 41, 47, 255);
constexpr ImU32 control = IM_COL32(43, 46, 53, 255);
constexpr ImU32 hovered = IM_COL32(56, 60, 69, 255);
constexpr ImU32 chosen = IM_COL32(74, 79, 91, 255);
constexpr ImU32 text = IM_COL32(232, 233, 236, 255);
constexpr ImU32 muted = IM_COL32(150, 155, 166, 255);
constexpr ImU32 accent = IM_COL32(240, 160, 75, 255);
constexpr ImU32 good = IM_COL32(108, 199, 144, 255);
constexpr ImU32 warning = IM_COL32(232, 198, 90, 255);
constexpr ImU32 bad = IM_COL32(239, 111, 108, 255);
constexpr ImU32 blue = IM_COL32(106, 174, 240, 255);
constexpr ImU32 axes[] = {bad, good, blue};
}  // namespace colour

constexpr ImU32 faded(ImU32 colour, float opacity) {
    return (colour & ~IM_COL32_A_MASK) | static_cast<ImU32>(255 * opacity) << IM_COL32_A_SHIFT;
}

inline float px(float size) { return size * ImGui::GetStyle().FontScaleDpi; }
inline ImVec2 px(float x, float y) { return {px(x), px(y)}; }

void load_fonts();

// Call between frames.
void apply_theme(float scale);

// Sets the font for as long as it lives.
class Font {
public:
    static constexpr float small = 13;
    static constexpr float body = 15;

    explicit Font(float size, bool bold = false) { ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[bold ? 1 : 0], size); }
    Font(const Font&) = delete;
    Font& operator=(const Font&) = delete;
    ~Font() { ImGui::PopFont(); }
};

}  // namespace gradina::ui

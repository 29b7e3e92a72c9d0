#include "app/panels/start_screen.h"

#include <algorithm>
#include <array>

#include "app/widgets/controls.h"

namespace gradina {
namespace {

using ui::Area;
using ui::px;
namespace colour = ui::colour;

constexpr int recent_columns = 4;

constexpr std::array<ui::Option, 3> advice{{
    {"Walk all the way round", "Go slowly, once low and once high."},
    {"Keep the subject still", "Move yourself, or use a turntable."},
    {"Use soft, even light", "Shade or an overcast sky is best."},
}};

void centred(const Area& column, float y, std::string_view text, ImU32 tint, float size, bool bold = false) {
    const ui::Font font(size, bold);
    ui::label({{column.corner.x, y}, {column.size.x, px(size + 6)}}, text, tint, {0.5F, 0.5F});
}

// A faceted stone.
void draw_mark(ImVec2 centre, float radius) {
    constexpr std::array<ImVec2, 6> rim{
        {{0, -1}, {0.87F, -0.5F}, {0.87F, 0.5F}, {0, 1}, {-0.87F, 0.5F}, {-0.87F, -0.5F}}};
    constexpr std::array shades{0.85F, 0.6F, 0.4F, 0.55F, 0.8F, 1.0F};
    for (std::size_t i = 0; i < rim.size(); ++i) {
        ImGui::GetWindowDrawList()->AddTriangleFilled(centre + ImVec2{-0.18F, -0.2F} * radius, centre + rim[i] * radius,
                                                      centre + rim[(i + 1) % rim.size()] * radius,
                                                      ui::faded(colour::accent, shades[i]));
    }
}

Wanted draw_drop_target(const Area& area) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(area.corner, area.end(), colour::panel, px(12));
    list.AddRect(area.corner, area.end(), colour::hovered, px(12), 0, px(1.5F));
    const float y = area.centre().y;
    centred(area, y - px(60), "Drop a video or a folder of photos here", colour::text, 22, true);
    centred(area, y - px(26), "Gradina takes it from there to a textured mesh.", colour::muted, ui::Font::body);
    ImGui::SetCursorScreenPos({area.centre().x - px(154), y + px(20)});
    const bool browse =
        ui::button("Browse…", "A capture, a posed data set or a project (Ctrl+O)", {ui::Emphasis::primary, px(150)});
    ImGui::SameLine();
    const bool sample = ui::button("Try the sample", "Take a short video that comes with Gradina through every stage",
                                   {.width = px(150)});
    return browse ? Wanted::open : sample ? Wanted::sample : Wanted::nothing;
}

bool draw_recent(const std::filesystem::path& project, const Area& area, ui::Pictures& pictures) {
    ImGui::PushID(project.c_str());
    const bool clicked = ui::hotspot(project.filename().string(), area);
    ImGui::PopID();
    ImGui::GetWindowDrawList()->AddRectFilled(area.corner, area.end(),
                                              ImGui::IsItemHovered() ? colour::hovered : colour::panel, px(8));
    if (const gl::Texture* texture = pictures.get({thumbnail_path(project), 480})) {
        ui::draw_cropped(*texture, {area.corner + px(6, 6), area.size - px(12, 38)});
    }
    ui::label({{area.corner.x + px(10), area.end().y - px(31)}, {area.size.x - px(20), px(28)}},
              project.stem().string(), colour::text);
    ui::tooltip(project.string());
    return clicked;
}

void draw_advice(const Area& row) {
    for (std::size_t i = 0; i < advice.size(); ++i) {
        const Area cell{row.corner + ImVec2{row.size.x * i / advice.size(), 0},
                        {row.size.x / advice.size(), row.size.y}};
        centred(cell, cell.corner.y + px(20), advice[i].name, colour::text, ui::Font::body, true);
        centred(cell, cell.corner.y + px(44), advice[i].tip, colour::muted, 14);
    }
}

}  // namespace

StartChoice draw_start_screen(std::span<const std::filesystem::path> recent, std::string_view machine,
                              ui::Pictures& pictures) {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const float width = std::min(px(820), screen.x - px(48));
    const ImVec2 card{(width - px(12) * (recent_columns - 1)) / recent_columns, px(140)};
    const float above = px(310);
    const int rows_that_fit = std::max(1, static_cast<int>((screen.y - above - px(60)) / (card.y + px(12))));
    recent = recent.first(std::min<std::size_t>(recent.size(), rows_that_fit * recent_columns));
    const int rows = std::max(1, (static_cast<int>(recent.size()) + recent_columns - 1) / recent_columns);
    const float height = above + rows * (card.y + px(12));
    const Area column{{(screen.x - width) / 2, std::max(px(12), (screen.y - px(40) - height) / 2)}, {width, height}};

    draw_mark({column.centre().x - px(68), column.corner.y + px(24)}, px(21));
    centred({column.corner + px(24, 0), column.size}, column.corner.y + px(3), "Gradina", colour::text, 36, true);
    StartChoice choice{draw_drop_target({column.corner + px(0, 72), {width, px(196)}})};
    const ImVec2 below = column.corner + ImVec2{0, above};
    if (recent.empty()) {
        draw_advice({below - px(0, 20), {width, card.y}});
    } else {
        ui::label({below - px(0, 28), {width, px(22)}}, "Recent projects", colour::muted);
    }
    for (int i = 0; i < std::ssize(recent); ++i) {
        const int row = i / recent_columns;
        const Area area{below + (card + px(12, 12)) * ImVec2(i % recent_columns, row), card};
        if (draw_recent(recent[i], area, pictures)) choice.project = recent[i];
    }
    centred(column, screen.y - px(34), machine, colour::muted, ui::Font::small);
    return choice;
}

}  // namespace gradina

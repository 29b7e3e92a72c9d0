// Words on the screen. No text is ever read as a format, so file names are safe in all of these.
#pragma once

#include <string_view>

#include "app/widgets/landmarks.h"
#include "app/widgets/theme.h"

namespace gradina::ui {

ImVec2 text_size(std::string_view text);

// Wrapped at the edge of the panel.
void paragraph(std::string_view text, ImU32 tint = colour::text);
void hint(std::string_view text);
void title(std::string_view text);
void heading(std::string_view text);

// A name on the left and its value on the right.
void fact(std::string_view name, std::string_view value);

// A paragraph on a tinted ground.
void card(std::string_view text, ImU32 tint);

// One line, placed in the area by `align` (0 to 1 on each axis) and cut short if need be. It takes no room in the
// layout.
void label(const Area& area, std::string_view text, ImU32 tint, ImVec2 align = {0, 0.5F});

// For the item drawn last.
void tooltip(std::string_view text);

}  // namespace gradina::ui

// Buttons, switches and panes. A control's name is also its landmark.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "app/widgets/text.h"

namespace gradina::ui {

enum class Emphasis { quiet, plain, primary };

struct ButtonStyle {
    Emphasis emphasis = Emphasis::plain;
    float width = 0;  // 0 fits the name
    bool enabled = true;
};

bool button(const char* name, std::string_view tip, const ButtonStyle& style = {});

// The width of each of `count` controls that fill a row.
float share_of_row(int count = 1);

struct Option {
    const char* name;
    const char* tip = "";
};

// A row of options, of which one is chosen, or none if `index` is out of range. Says whether one was clicked.
bool choose_index(const char* id, std::span<const Option> options, int& index, bool fill_row = true);

// The options are in the enum's order.
template <class Enum>
bool choose(const char* id, std::span<const Option> options, Enum& value, bool fill_row = true) {
    int index = static_cast<int>(value);
    if (!choose_index(id, options, index, fill_row)) return false;
    value = static_cast<Enum>(index);
    return true;
}

bool toggle(const char* name, bool& on, std::string_view tip);

// A line with the name and `shown`, over a track on which the value rises geometrically.
bool slider(const char* name, std::string_view shown, double& value, double least, double most, std::string_view tip);

void progress_bar(const Area& area, double fraction);

// A bare area that takes clicks and drags. The layout goes on from below it.
bool hotspot(std::string_view name, const Area& area, ImGuiButtonFlags flags = 0);

// Whether no text field or dialog has the keyboard.
bool keys_are_free();
bool shortcut(ImGuiKeyChord chord);

// A child window with its own ground.
void pane(const char* id, const Area& area, ImU32 ground, ImVec2 padding, const std::function<void()>& draw,
          ImGuiWindowFlags flags = 0);

// How far the strip was dragged along the axis (0 for x) in this frame, at a scale of 1.
float splitter(const char* name, const Area& area, int axis);

}  // namespace gradina::ui

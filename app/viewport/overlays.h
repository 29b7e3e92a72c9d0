// What is drawn over the viewport's picture.
#pragma once

#include <optional>

#include "app/viewport/canvas.h"

namespace gradina {

// Returns the view whose frustum is under the pointer.
std::optional<int> draw_frusta(const Canvas& canvas, const Scene& scene, const Region& region, bool pointer_is_over);

// In the top right corner. Returns the direction, in the region's frame, of an axis that was clicked.
std::optional<Vec3d> draw_axes(const Canvas& canvas);

void draw_coverage_legend(const ui::Area& viewport);

// A line of text on a dark ground, in the bottom left corner.
void draw_caption(const ui::Area& viewport, std::string_view text);

}  // namespace gradina

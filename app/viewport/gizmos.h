// Handles in the viewport that change the region as they are dragged.
#pragma once

#include "app/viewport/canvas.h"

namespace gradina {

void draw_box(const Canvas& canvas, const Region& region);

// A handle on each face, one that slides the box, and one for the ground. Says whether one is held.
bool edit_box(const Canvas& canvas, Region& region);

// Three rings that turn the scene about the box's centre. Says whether one is held.
bool edit_level(const Canvas& canvas, Region& region);

// Turns the scene within the box.
void turn(Region& region, const Vec3d& axis_angle);

}  // namespace gradina

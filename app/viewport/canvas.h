// Lines and marks over the viewport, placed by points in the region's frame.
#pragma once

#include <optional>

#include "app/widgets/landmarks.h"
#include "core/scene/scene.h"

namespace gradina {

struct Canvas {
    ui::Area area;
    Camera camera;  // from the region's frame to the area, in the window's units

    // None behind the eye.
    [[nodiscard]] std::optional<ImVec2> locate(const Vec3d& point) const;

    // How far on the screen a point goes for each unit of `direction`.
    [[nodiscard]] ImVec2 slope(const Vec3d& point, const Vec3d& direction) const;

    // The width is at a scale of 1.
    void line(const Vec3d& from, const Vec3d& to, ImU32 colour, float width = 1) const;
};

}  // namespace gradina

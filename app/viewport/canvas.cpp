#include "app/viewport/canvas.h"

#include "app/widgets/theme.h"

namespace gradina {
namespace {

ImVec2 on_screen(const Canvas& canvas, const Vec3d& in_camera) {
    const Vec3d pixel = canvas.camera.lens.project(in_camera);
    return canvas.area.corner + ImVec2(pixel.x, pixel.y);
}

}  // namespace

std::optional<ImVec2> Canvas::locate(const Vec3d& point) const {
    const Vec3d seen = camera.camera_from_world * point;
    return seen.z > 0.01 * length(seen) ? std::optional(on_screen(*this, seen)) : std::nullopt;
}

ImVec2 Canvas::slope(const Vec3d& point, const Vec3d& direction) const {
    const Vec3d p = camera.camera_from_world * point;
    const Vec3d d = camera.camera_from_world.rotation * direction;
    return ImVec2(camera.lens.fx * (d.x - p.x * d.z / p.z), camera.lens.fy * (d.y - p.y * d.z / p.z)) / p.z;
}

void Canvas::line(const Vec3d& from, const Vec3d& to, ImU32 colour, float width) const {
    Vec3d front = camera.camera_from_world * from;
    Vec3d back = camera.camera_from_world * to;
    if (front.z < back.z) std::swap(front, back);
    const double near = 0.01 * length(front);
    if (front.z <= near) return;
    if (back.z < near) back += (front - back) * ((near - back.z) / (front.z - back.z));
    ImGui::GetWindowDrawList()->AddLine(on_screen(*this, front), on_screen(*this, back), colour, ui::px(width));
}

}  // namespace gradina

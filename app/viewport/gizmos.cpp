#include "app/viewport/gizmos.h"

#include <imgui_internal.h>

#include <algorithm>
#include <numbers>

#include "app/widgets/controls.h"
#include "core/base/format.h"

namespace gradina {
namespace {

using ui::px;
namespace colour = ui::colour;

constexpr int ring_segments = 64;

Vec3d unit(int axis) { return Mat3d::identity()[axis % 3]; }

// How many units of `slope` the pointer has moved in this frame. What points at the eye moves slowly, not wildly.
double dragged_along(ImVec2 slope, float least_slope) {
    return ImDot(ImGui::GetIO().MouseDelta, slope) / std::max(ImLengthSqr(slope), least_slope * least_slope);
}

// Says whether it is held.
bool handle(const Canvas& canvas, std::string_view name, const Vec3d& point, ImU32 tint, std::string_view tip) {
    const std::optional<ImVec2> spot = canvas.locate(point);
    if (!spot) return false;
    ImGui::SetNextItemAllowOverlap();
    ui::hotspot(name, {*spot - px(11, 11), px(22, 22)});
    const bool held = ImGui::IsItemActive();
    const float radius = px(held || ImGui::IsItemHovered() ? 9 : 7);
    ImGui::GetWindowDrawList()->AddCircleFilled(*spot, radius, tint);
    ImGui::GetWindowDrawList()->AddCircle(*spot, radius, colour::backdrop, 0, px(1.5F));
    ui::tooltip(tip);
    return held;
}

double dragged_along(const Canvas& canvas, const Vec3d& point, int axis) {
    if (ImGui::IsItemActivated()) return 0;
    const float across = canvas.camera.lens.fx / (canvas.camera.camera_from_world * point).z;
    return dragged_along(canvas.slope(point, unit(axis)), across / 4);
}

// The ground stays where it is in the world, as long as that is in the box.
void shift(Region& region, const Vec3d& step) {
    region.region_from_world.translation -= step;
    if (region.ground) region.ground = std::clamp(*region.ground - step.z, -region.half_size.z, region.half_size.z);
}

bool edit_face(const Canvas& canvas, Region& region, int axis, double side) {
    const Vec3d middle = unit(axis) * (side * region.half_size[axis]);
    const std::string name = formatted("Face {}{}", side > 0 ? '+' : '-', "XYZ"[axis]);
    if (!handle(canvas, name, middle, colour::axes[axis], "Drag to move this side of the box")) return false;
    const double least = length(region.half_size) / 50;
    const double growth =
        std::max(side * dragged_along(canvas, middle, axis) / 2, std::min(0.0, least - region.half_size[axis]));
    region.half_size[axis] += growth;
    shift(region, unit(axis) * (side * growth));
    return true;
}

bool edit_ground(const Canvas& canvas, Region& region) {
    const Vec3d& half = region.half_size;
    const Vec3d eye = canvas.camera.centre();
    const Vec3d corner{std::copysign(half.x, eye.x), std::copysign(half.y, eye.y), *region.ground};
    if (!handle(canvas, "Ground", corner, colour::accent, "Drag to the height that the subject stands on"))
        return false;
    region.ground = std::clamp(*region.ground + dragged_along(canvas, corner, 2), -half.z, half.z);
    return true;
}

}  // namespace

void draw_box(const Canvas& canvas, const Region& region) {
    const Vec3d& half = region.half_size;
    for (int edge = 0; edge < 12; ++edge) {
        const int axis = edge / 4;
        const Vec3d middle = unit(axis + 1) * (edge & 1 ? 1.0 : -1.0) + unit(axis + 2) * (edge & 2 ? 1.0 : -1.0);
        Vec3d from = scale(middle - unit(axis), half);
        Vec3d to = scale(middle + unit(axis), half);
        canvas.line(from, to, ui::faded(colour::text, 0.6F), 1.2F);
        if (!region.ground || middle.z >= 0) continue;
        from.z = to.z = *region.ground;
        canvas.line(from, to, colour::accent, 1.5F);
    }
}

bool edit_box(const Canvas& canvas, Region& region) {
    bool held = false;
    for (int face = 0; face < 6; ++face) held |= edit_face(canvas, region, face / 2, face % 2 == 0 ? -1 : 1);
    if (region.ground) held |= edit_ground(canvas, region);
    if (!handle(canvas, "Middle", {}, colour::text, "Drag to slide the box over the ground")) return held;
    const ImVec2 x = canvas.slope({}, unit(0));
    const ImVec2 y = canvas.slope({}, unit(1));
    const ImVec2 moved = ImGui::GetIO().MouseDelta;
    const float determinant = x.x * y.y - x.y * y.x;
    if (ImGui::IsItemActivated()) return true;
    if (std::abs(determinant) > 0.1F * (ImLengthSqr(x) + ImLengthSqr(y))) {
        shift(region,
              {(moved.x * y.y - moved.y * y.x) / determinant, (moved.y * x.x - moved.x * x.y) / determinant, 0});
    } else {  // the ground is seen edge-on
        shift(region, {dragged_along(canvas, {}, 0), dragged_along(canvas, {}, 1), 0});
    }
    return true;
}

bool edit_level(const Canvas& canvas, Region& region) {
    const Vec3d eye = canvas.camera.centre();
    const double radius = 0.28 * canvas.area.size.y * length(eye) / canvas.camera.lens.fy;
    bool held = false;
    for (int axis = 0; axis < 3; ++axis) {
        const auto on_ring = [&](double angle) {
            return (unit(axis + 1) * std::cos(angle) + unit(axis + 2) * std::sin(angle)) * radius;
        };
        const double step = 2 * std::numbers::pi / ring_segments;
        for (int i = 0; i < ring_segments; ++i) {
            const bool in_front = dot(on_ring(i * step), eye) > 0;
            canvas.line(on_ring(i * step), on_ring((i + 1) * step), ui::faded(colour::axes[axis], in_front ? 1 : 0.35F),
                        2);
        }
        // The handle is where the ring is nearest the eye, so that it is dragged across the line of sight.
        const Vec3d grip = on_ring(std::atan2(dot(eye, unit(axis + 2)), dot(eye, unit(axis + 1))));
        if (!handle(canvas, formatted("Ring {}", "XYZ"[axis]), grip, colour::axes[axis],
                    "Drag to turn; hold Shift for finer steps"))
            continue;
        held = true;
        if (ImGui::IsItemActivated()) continue;
        const double angle = dragged_along(canvas.slope(grip, cross(unit(axis), grip)), px(20));
        turn(region, unit(axis) * (ImGui::GetIO().KeyShift ? angle / 10 : angle));
    }
    return held;
}

void turn(Region& region, const Vec3d& axis_angle) {
    region.region_from_world = Rigid{rotation_about(axis_angle)} * region.region_from_world;
}

}  // namespace gradina

#include "app/viewport/overlays.h"

#include <imgui_internal.h>

#include <algorithm>
#include <array>

#include "app/widgets/controls.h"
#include "core/base/format.h"

namespace gradina {
namespace {

using ui::px;
namespace colour = ui::colour;

constexpr std::size_t most_frusta = 300;  // past that, some cameras are only dots

void draw_frustum(const Canvas& canvas, const Camera& camera, double size, ImU32 tint, float width) {
    const Rigid region_from_camera = inverse(camera.camera_from_world);
    const Pinhole& lens = camera.lens;
    const double depth = size / length(lens.ray(0, 0));
    const auto corner = [&](int i) {
        return region_from_camera * (lens.ray((i + 1) & 2 ? lens.width : 0, i & 2 ? lens.height : 0) * depth);
    };
    for (int i = 0; i < 4; ++i) {
        canvas.line(region_from_camera.translation, corner(i), ui::faded(tint, 0.45F), width);
        canvas.line(corner(i), corner((i + 1) % 4), tint, width);
    }
}

void draw_plate(const ui::Area& area) {
    ImGui::GetWindowDrawList()->AddRectFilled(area.corner, area.end(), ui::faded(colour::backdrop, 0.8F), px(6));
}

}  // namespace

std::optional<int> draw_frusta(const Canvas& canvas, const Scene& scene, const Region& region, bool pointer_is_over) {
    const double distance_to_first = length(in_region_frame(scene.views.front().camera, region).centre());
    const double size = 0.08 * std::max(distance_to_first, length(scene.region.half_size));
    const std::size_t stride = scene.views.size() / most_frusta + 1;
    std::optional<int> pointed;
    float nearest = pointer_is_over ? px(16) * px(16) : 0;
    for (std::size_t i = 0; i < scene.views.size(); ++i) {
        const Camera camera = in_region_frame(scene.views[i].camera, region);
        const std::optional<ImVec2> spot = canvas.locate(camera.centre() + camera.forward() * (size / 2));
        if (!spot) continue;
        if (i % stride == 0) draw_frustum(canvas, camera, size, colour::blue, 1);
        if (stride > 1) ImGui::GetWindowDrawList()->AddRectFilled(*spot - px(1, 1), *spot + px(1, 1), colour::blue);
        if (const float distance = ImLengthSqr(*spot - ImGui::GetMousePos()); distance < nearest) {
            nearest = distance;
            pointed = static_cast<int>(i);
        }
    }
    if (pointed) draw_frustum(canvas, in_region_frame(scene.views[*pointed].camera, region), size, colour::accent, 2);
    return pointed;
}

std::optional<Vec3d> draw_axes(const Canvas& canvas) {
    const ImVec2 centre{canvas.area.end().x - px(52), canvas.area.corner.y + px(52)};
    const auto direction = [](int end) { return Mat3d::identity()[end % 3] * (end < 3 ? 1.0 : -1.0); };
    const auto seen = [&](int end) { return canvas.camera.camera_from_world.rotation * direction(end); };
    std::array ends{0, 1, 2, 3, 4, 5};
    std::ranges::sort(ends, std::greater(), [&](int end) { return seen(end).z; });

    const ui::Font font(12, true);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    std::optional<Vec3d> clicked;
    for (const int end : ends) {
        const ImVec2 spot = centre + ImVec2(seen(end).x, seen(end).y) * px(32);
        const ui::Area area{spot - px(9, 9), px(18, 18)};
        const std::string name = formatted("{}{}", end < 3 ? "" : "-", "XYZ"[end % 3]);
        ImGui::SetNextItemAllowOverlap();
        if (ui::hotspot(name, area)) clicked = direction(end);
        const ImU32 tint = ImGui::IsItemHovered() ? colour::text : colour::axes[end % 3];
        if (end < 3) list.AddLine(centre, spot, tint, px(2));
        list.AddCircleFilled(spot, px(end < 3 ? 9 : 6), end < 3 ? tint : ui::faded(tint, 0.4F));
        if (end < 3) ui::label(area, name, colour::backdrop, {0.5F, 0.5F});
    }
    return clicked;
}

// The colours and counts are those of shaders/surface.frag.
void draw_coverage_legend(const ui::Area& viewport) {
    const ui::Font font(ui::Font::small);
    const ui::Area plate{viewport.end() - px(232, 72), px(220, 60)};
    const ui::Area bar{plate.corner + px(12, 27), px(196, 8)};
    draw_plate(plate);
    ui::label({plate.corner + px(12, 6), px(196, 16)}, "Photos that see each spot", colour::text);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilledMultiColor(bar.corner, {bar.centre().x, bar.end().y}, colour::bad, colour::warning,
                                 colour::warning, colour::bad);
    list.AddRectFilledMultiColor({bar.centre().x, bar.corner.y}, bar.end(), colour::warning, colour::good, colour::good,
                                 colour::warning);
    const ui::Area scale{bar.corner + px(0, 11), px(196, 16)};
    ui::label(scale, "0: reshoot", colour::muted);
    ui::label(scale, "4", colour::muted, {0.5F, 0.5F});
    ui::label(scale, "8 or more", colour::muted, {1, 0.5F});
}

void draw_caption(const ui::Area& viewport, std::string_view text) {
    const ui::Font font(ui::Font::small);
    const ui::Area plate{{viewport.corner.x + px(12), viewport.end().y - px(36)},
                         {ui::text_size(text).x + px(20), px(24)}};
    draw_plate(plate);
    ui::label(plate, text, colour::text, {0.5F, 0.5F});
}

}  // namespace gradina

#include <imgui.h>
#include <imgui_stdlib.h>

#include <array>
#include <format>
#include <numbers>

#include "app/panels/workspace.h"
#include "app/viewport/gizmos.h"
#include "app/widgets/controls.h"
#include "app/wording.h"

namespace gradina {
namespace {

constexpr std::array<ui::Option, 3> tools{{{"Box", "Only what is in the box becomes mesh"},
                                           {"Level", "Set which way is up, and which way is the front"},
                                           {"Size", "Give the mesh its true size"}}};

void draw_box_tool(Region& region) {
    ui::hint(
        "Drag the handles until the box holds the subject with a little room to spare. A tight box trains faster.");
    bool has_ground = region.ground.has_value();
    if (ui::toggle("Stands on the ground", has_ground,
                   "The mesh is cut off at the orange line, and given a flat base")) {
        region.ground = has_ground ? std::optional(-0.9 * region.half_size.z) : std::nullopt;
    }
}

void draw_level_tool(Region& region) {
    ui::hint(
        "Drag the rings until the ground lies flat on the grid. Click an axis in the corner to check it from the "
        "side.");
    const float width = ui::share_of_row(3);
    constexpr std::array<ui::Option, 3> turns{{{"Tip 90°", "A quarter turn about the red axis"},
                                               {"Roll 90°", "A quarter turn about the green axis"},
                                               {"Turn 90°", "A quarter turn about the upright"}}};
    for (int axis = 0; axis < 3; ++axis) {
        if (axis > 0) ImGui::SameLine();
        if (!ui::button(turns[axis].name, turns[axis].tip, {.width = width})) continue;
        turn(region, Mat3d::identity()[axis] * (std::numbers::pi / 2));
        std::swap(region.half_size[(axis + 1) % 3], region.half_size[(axis + 2) % 3]);
        if (axis < 2 && region.ground) region.ground = -0.9 * region.half_size.z;
    }
}

void draw_size_tool(Workspace& space, Framing& framing) {
    const std::vector<Vec3d>& points = space.viewport.measured;
    const double span = points.size() == 2 ? length(points[1] - points[0]) : 0;
    if (span == 0) {
        ui::hint(points.empty() ? "Click a spot on the subject, and then another whose distance from it you know."
                                : "Now click the second spot.");
        return;
    }
    ui::paragraph("How far apart are the two spots?");
    ImGui::SetNextItemWidth(ui::share_of_row() - ui::px(68));
    const bool entered = ImGui::InputTextWithHint("##length", "such as 12.5 cm", &space.typed_length,
                                                  ImGuiInputTextFlags_EnterReturnsTrue);
    ui::landmark("Distance");
    const std::optional<double> metres = read_length(space.typed_length);
    ImGui::SameLine();
    if ((ui::button("Set", "", {ui::Emphasis::primary, ui::px(60), metres.has_value()}) || entered) && metres) {
        framing.metres_per_unit = *metres / span;
    }
    if (!metres && !space.typed_length.empty())
        ui::hint("Type a number with a point, and its unit: mm, cm, m, in or ft.");
    if (framing.metres_per_unit) ui::fact("They are now", say_length(span * *framing.metres_per_unit));
}

}  // namespace

void draw_framing_panel(Workspace& space) {
    Document& document = space.document;
    ui::title("Framing");
    if (!document.state().solution) {
        ui::hint(
            "Once the cameras are found, Gradina guesses where the subject is and which way is up. You can correct it "
            "here.");
        return;
    }
    const Framing before = document.framing();
    Framing framing = before;
    Tool& tool = space.viewport.tool;
    if (ui::choose("tool", tools, tool)) space.viewport.through.reset();
    if (tool == Tool::box) draw_box_tool(framing.region);
    if (tool == Tool::level) draw_level_tool(framing.region);
    if (tool == Tool::measure) draw_size_tool(space, framing);

    ImGui::Separator();
    const auto& metres = framing.metres_per_unit;
    ui::fact("Box size", metres ? say_size(framing.region.half_size * (2 * *metres)) : "no true size yet");
    const bool changed = framing.region != framing.guessed;
    if (ui::button("Back to the guess", "Put the box, the ground and the level as Gradina found them",
                   {.width = ui::share_of_row(), .enabled = changed})) {
        framing.region = framing.guessed;
    }
    if (document.state().history && tool != Tool::measure) {
        ui::card("Changing the box or the level starts training afresh. Undo brings this training back.",
                 ui::colour::blue);
    }
    if (framing.region != before.region || metres != before.metres_per_unit) document.set_framing(framing);
}

}  // namespace gradina

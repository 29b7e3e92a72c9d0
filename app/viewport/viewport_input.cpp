// How the pointer and the keys move the viewport's eye. Blender's and Maya's bindings do not clash, so both hold.
#include <algorithm>
#include <utility>

#include "app/viewport/viewport.h"
#include "app/widgets/controls.h"
#include "core/math/statistics.h"

namespace gradina {
namespace {

constexpr double seconds_to_rest = 0.15;

double held(ImGuiKey more, ImGuiKey less) {
    return static_cast<int>(ImGui::IsKeyDown(more)) - static_cast<int>(ImGui::IsKeyDown(less));
}

// Leaves out the farthest tenth, so that a stray camera does not shrink the rest.
double reach_of_cameras(const Scene& scene, const Vec3d& centre) {
    return quantile(measured(scene.views, [&](const View& view) { return length(view.camera.centre() - centre); }),
                    0.9);
}

}  // namespace

void Viewport::follow(const Document& document, const ui::Area& area) {
    if (const auto& solution = document.state().solution; solution != solution_) {
        solution_ = solution;
        through.reset();
        measured.clear();
        steered_ = false;
        const Region& region = solution->scene.region;
        navigation_.place(region, solution->scene.views.front().camera.centre(),
                          inverse(region.region_from_world).translation);
        navigation_.pitch = std::max(navigation_.pitch, solution->scene.kind == SceneKind::indoor ? 0.7 : 0.3);
    }
    if (std::exchange(step_, document.step()) != document.step()) {
        through.reset();
        steered_ = false;
        mode = document.step() == Step::mesh ? Mode::colour : Mode::clay;
    }
    if (!steered_) frame_all(document, area);
    moving_ = moving_ && since_move_.seconds() < seconds_to_rest;
}

void Viewport::frame_all(const Document& document, const ui::Area& area) {
    const Region region = document.framing().region;
    const Vec3d centre = inverse(region.region_from_world).translation;
    const auto& asset = document.state().asset;
    const double aspect = area.size.x / area.size.y;
    if (step_ == Step::cameras) {
        Vec3d middle{};  // half way from the subject to the cameras' mean
        for (const View& view : solution_->scene.views) middle += view.camera.centre() - centre;
        middle = centre + middle / (2.0 * solution_->scene.views.size());
        navigation_.frame(middle, std::max(reach_of_cameras(solution_->scene, middle), length(region.half_size)));
    } else if (step_ == Step::mesh && asset && !asset->mesh->faces.empty()) {
        navigation_.frame_box(region, asset->box.centre().as<double>(), asset->box.size().as<double>() / 2.0, aspect);
    } else if (step_ == Step::framing) {
        navigation_.frame(centre, length(region.half_size));  // the rings go round the box
    } else {
        navigation_.frame_box(region, {}, region.half_size, aspect);
    }
}

// The user moves the eye, on from the camera that it looked through.
void Viewport::take_over(const Document& document) {
    steered_ = moving_ = true;
    since_move_.lap();
    if (!through) return;
    const Region region = document.framing().region;
    const Camera& from = solution_->scene.views[*std::exchange(through, {})].camera;
    const double depth = std::max((from.camera_from_world * inverse(region.region_from_world).translation).z,
                                  length(region.half_size) / 2);
    navigation_.place(region, from.centre(), from.centre() + from.forward() * depth);
}

// The viewport's own area is the item drawn last.
void Viewport::steer(const Document& document, const ui::Area& area) {
    const ImGuiIO& io = ImGui::GetIO();
    const Region region = document.framing().region;
    if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
        take_over(document);
        navigation_.zoom(region, io.MouseWheel);
    }
    if (!ImGui::IsItemActive() || ImGui::IsItemActivated()) return;
    const bool middle = ImGui::IsMouseDragging(ImGuiMouseButton_Middle);
    const bool right = ImGui::IsMouseDown(ImGuiMouseButton_Right);
    if (!ImGui::IsMouseDragging(ImGuiMouseButton_Left) && !middle && !right) return;
    take_over(document);
    const ImVec2 moved = io.MouseDelta / area.size.y;
    if (right && !io.KeyAlt) {
        navigation_.look(region, moved.x, moved.y);
        fly(region);
    } else if (right || io.KeyCtrl) {
        navigation_.zoom(region, 20 * (right ? moved.x + moved.y : -moved.y));
    } else if (io.KeyShift || (middle && io.KeyAlt)) {
        navigation_.pan(region, moved.x, moved.y);
    } else {
        navigation_.orbit(moved.x, moved.y);
    }
}

void Viewport::fly(const Region& region) {
    const ImGuiIO& io = ImGui::GetIO();
    const Vec3d direction{held(ImGuiKey_D, ImGuiKey_A), held(ImGuiKey_Q, ImGuiKey_E), held(ImGuiKey_W, ImGuiKey_S)};
    navigation_.move(region,
                     direction * (std::min(io.DeltaTime, 0.1F) * length(region.half_size) * (io.KeyShift ? 4 : 1)));
}

void Viewport::look_along(const Document& document, const Vec3d& direction) {
    take_over(document);
    const Region region = document.framing().region;
    const Vec3d back = (direction + Vec3d{0, -1e-6, 0}) * region.region_from_world.rotation;  // from above, y is up
    navigation_.place(region, navigation_.pivot + back * navigation_.distance, navigation_.pivot);
}

void Viewport::obey_keys(const Document& document) {
    if (!ui::keys_are_free()) return;
    const auto pressed = [](ImGuiKey key) { return ImGui::IsKeyPressed(key, false); };
    if (pressed(ImGuiKey_Home) || pressed(ImGuiKey_F) || pressed(ImGuiKey_KeypadDecimal)) {
        through.reset();
        steered_ = false;
    }
    if (through && pressed(ImGuiKey_Escape)) through.reset();
    const double side = ImGui::GetIO().KeyCtrl ? -1 : 1;
    if (pressed(ImGuiKey_Keypad1)) look_along(document, {0, -side, 0});
    if (pressed(ImGuiKey_Keypad3)) look_along(document, {side, 0, 0});
    if (pressed(ImGuiKey_Keypad7)) look_along(document, {0, 0, side});
    const int views = static_cast<int>(solution_->scene.views.size());
    if (through && ImGui::IsKeyPressed(ImGuiKey_RightArrow)) through = (*through + 1) % views;
    if (through && ImGui::IsKeyPressed(ImGuiKey_LeftArrow)) through = (*through + views - 1) % views;
}

}  // namespace gradina

// The capture's frames in a row, and one of them large. Only those in sight cost anything.
#include <algorithm>
#include <utility>

#include "app/panels/frame_switches.h"
#include "app/panels/workspace.h"
#include "app/viewport/overlays.h"
#include "app/widgets/controls.h"
#include "core/base/format.h"

namespace gradina {
namespace {

using ui::Area;
using ui::px;
namespace colour = ui::colour;

constexpr int thumbnail_side = 320;

void draw_sharpness(const Area& bar, const Frame& frame) {
    const ImU32 tint = frame.blurred ? colour::bad : frame.sharpness < 0.7 ? colour::warning : colour::good;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(bar.corner, bar.end(), colour::control, px(2));
    list.AddRectFilled(bar.corner, bar.corner + bar.size * ImVec2(std::clamp(frame.sharpness / 1.5, 0.03, 1.0), 1),
                       tint, px(2));
}

void pick_frame(Workspace& space, int index) {
    space.frame = index;
    const Snapshot& state = space.document.state();
    if (!state.solution || space.document.step() == Step::frames) return;
    const std::vector<View>& views = state.solution->scene.views;
    const auto view = std::ranges::find(views, state.capture->frames[index].name, &View::name);
    if (view != views.end()) space.viewport.through = static_cast<int>(view - views.begin());
}

void draw_cell(Workspace& space, int index, const Area& cell) {
    const Capture& capture = *space.document.state().capture;
    const Frame& frame = capture.frames[index];
    const std::string reason = why_left_out(space.document, frame);
    const Area picture{cell.corner, cell.size - px(0, 9)};
    if (ui::hotspot(formatted("Frame {}", index + 1), cell)) pick_frame(space, index);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(picture.corner, picture.end(), colour::control, px(5));
    if (const gl::Texture* texture = space.pictures.get({capture.photo_path(index), thumbnail_side})) {
        ui::draw_cropped(*texture, picture, ui::faded(IM_COL32_WHITE, reason.empty() ? 1 : 0.25F));
    }
    if (!reason.empty()) {
        const ui::Font font(ui::Font::small, true);
        const bool on = is_on(space.document.draft.solving, frame);
        ui::label(picture, on ? "Not placed" : frame.blurred ? "Blurred" : "Off", colour::text, {0.5F, 0.5F});
    }
    if (index == space.frame || ImGui::IsItemHovered()) {
        list.AddRect(picture.corner + px(1, 1), picture.end() - px(1, 1),
                     index == space.frame ? colour::accent : colour::muted, px(5), 0, px(2));
    }
    draw_sharpness({{cell.corner.x, cell.end().y - px(5)}, {cell.size.x, px(4)}}, frame);
    ui::tooltip(formatted("{}\nSharpness {:.0f}% of the usual{}", frame.name, 100 * frame.sharpness,
                          reason.empty() ? "" : "\nLeft out: " + reason));
}

// Says whether another frame was picked.
bool obey_arrows(Workspace& space, int count) {
    if (space.document.step() != Step::frames || !ui::keys_are_free()) return false;
    const int step = static_cast<int>(ImGui::IsKeyPressed(ImGuiKey_RightArrow)) -
                     static_cast<int>(ImGui::IsKeyPressed(ImGuiKey_LeftArrow));
    space.frame = std::clamp(space.frame + step, 0, count - 1);
    return step != 0;
}

}  // namespace

void draw_filmstrip(Workspace& space) {
    const auto& capture = space.document.state().capture;
    if (!capture) {
        ui::hint("The frames appear here once they are imported.");
        return;
    }
    const int count = static_cast<int>(capture->frames.size());
    const Pinhole& lens = capture->lenses.front().pinhole;
    const float height = std::max(px(16), ImGui::GetWindowHeight() - px(14));
    const float pitch =
        std::floor((height - px(9)) * std::clamp(static_cast<float>(lens.width) / lens.height, 0.7F, 1.34F) + px(6));
    const ImVec2 start = ImGui::GetCursorScreenPos();
    ImGui::Dummy({pitch * count, height});
    if (ImGui::IsWindowHovered() && ImGui::GetIO().MouseWheel != 0)
        ImGui::SetScrollX(ImGui::GetScrollX() - ImGui::GetIO().MouseWheel * pitch * 2);
    if (std::exchange(space.reveal_frame, false) || obey_arrows(space, count))
        ImGui::SetScrollX(pitch * (space.frame + 0.5F) - ImGui::GetWindowWidth() / 2);
    const int first = static_cast<int>(ImGui::GetScrollX() / pitch);
    const int last = std::min(count, first + static_cast<int>(ImGui::GetWindowWidth() / pitch) + 2);
    for (int i = first; i < last; ++i) draw_cell(space, i, {start + ImVec2{i * pitch, 0}, {pitch - px(6), height}});
}

void draw_photo_view(Workspace& space, const Area& area) {
    const Snapshot& state = space.document.state();
    const Capture& capture = *state.capture;
    const Frame& frame = capture.frames[space.frame];
    const Pinhole& lens = capture.lenses[frame.lens].pinhole;
    const Area photo = ui::fit({area.corner + px(12, 12), area.size - px(24, 24)}, lens.width, lens.height);
    ImGui::SetCursorScreenPos(photo.corner);
    ImGui::Dummy(photo.size);
    ui::landmark("Photo");
    const int side = photo.size.x > 1280 ? 2560 : 1280;
    const auto show = [&](const ui::PictureName& name) {
        const gl::Texture* texture = space.pictures.get(name);
        if (texture != nullptr) ui::draw_cropped(*texture, photo);
        return texture != nullptr;
    };
    if (!show({capture.photo_path(space.frame), side})) show({capture.photo_path(space.frame), thumbnail_side});
    if (frame.masked && space.show_masks) show({capture.mask_path(space.frame), side, true});
    const std::string reason = why_left_out(space.document, frame);
    draw_caption(area, reason.empty() ? frame.name : formatted("{}  ·  left out: {}", frame.name, reason));
}

}  // namespace gradina

#include "app/viewport/viewport.h"

#include <algorithm>
#include <array>
#include <utility>

#include "app/viewport/gizmos.h"
#include "app/viewport/overlays.h"
#include "app/widgets/controls.h"
#include "core/base/format.h"

namespace gradina {
namespace {

using ui::px;
namespace colour = ui::colour;

constexpr double widest_render = 1600;

constexpr std::array<ui::Option, 8> modes{{
    {"Colour", "The surface in its own colours (1)"},
    {"Clay", "The bare shape (2)"},
    {"Normals", "Which way each spot faces (3)"},
    {"Depth", "Near is light and far is dark (4)"},
    {"Wire", "The triangles (5)"},
    {"Coverage", "How many photos see each spot: reshoot what is red (6)"},
    {"Render", "What training has learnt, gloss included. It sharpens while you keep still (7)"},
    {"Photo", "Wipe between a photo and the surface (8)"},
}};

Shading shading_of(Mode mode) {
    if (mode == Mode::render) return Shading::colour;
    return mode == Mode::photo ? Shading::clay : static_cast<Shading>(mode);
}

Pinhole scaled(const Pinhole& lens, double factor) {
    return lens.resized(std::max(1, static_cast<int>(lens.width * factor)),
                        std::max(1, static_cast<int>(lens.height * factor)));
}

int nearest_view(const Scene& scene, const Vec3d& forward) {
    const auto likeness = [&](const View& view) { return dot(view.camera.forward(), forward); };
    return static_cast<int>(std::ranges::max_element(scene.views, {}, likeness) - scene.views.begin());
}

}  // namespace

void Viewport::draw(Document& document, ui::Pictures& pictures, const ui::Area& area) {
    ImGui::SetNextItemAllowOverlap();
    const bool released = ui::hotspot("Viewport", area, ImGuiButtonFlags_MouseButtonMask_);
    const bool hovered = ImGui::IsItemHovered();
    const bool clicked = released && ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
                         ImGui::GetIO().MouseDragMaxDistanceSqr[0] < px(4) * px(4);
    follow(document, area);
    steer(document, area);
    obey_keys(document);
    if (hovered && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) && !through) {
        if (const auto point = pick(area)) {
            take_over(document);
            navigation_.place(document.framing().region, camera(document, area).centre(), *point);
        }
    }

    const Camera eye = camera(document, area);
    const Canvas canvas{area, in_region_frame(eye, document.framing().region)};
    draw_picture(document, eye, area);
    if (through) {
        draw_photo(document, pictures, area);
    } else if (step_ == Step::framing) {
        draw_framing(document, canvas, clicked);
    } else if (step_ == Step::cameras || mode == Mode::photo) {
        draw_cameras(document, canvas, hovered, clicked);
    } else {
        draw_awaited(document, area);
    }
    if (const auto direction = draw_axes(canvas)) look_along(document, *direction);
    draw_toolbar(document, area);
}

Camera Viewport::camera(const Document& document, const ui::Area& area) const {
    const int width = std::max(1, static_cast<int>(area.size.x));
    const int height = std::max(1, static_cast<int>(area.size.y));
    if (!through) {
        const double focal = Navigation::focal_over_height * std::min(width, height);
        return {{width, height, focal, focal, width / 2.0, height / 2.0},
                navigation_.camera_from_world(document.framing().region)};
    }
    const auto& [lens, pose] = solution_->scene.views[*through].camera;
    const ui::Area photo = ui::fit({{}, area.size}, lens.width, lens.height);
    const double zoom = photo.size.x / lens.width;
    return {{width, height, lens.fx * zoom, lens.fy * zoom, photo.corner.x + lens.cx * zoom,
             photo.corner.y + lens.cy * zoom},
            pose};
}

std::optional<Vec3d> Viewport::pick(const ui::Area& area) const {
    const ImVec2 pixel = (ImGui::GetMousePos() - area.corner) * ImGui::GetIO().DisplayFramebufferScale;
    return renderer_.pick(pixel.x, pixel.y);
}

void Viewport::draw_picture(Document& document, const Camera& eye, const ui::Area& area) {
    const Snapshot& state = document.state();
    const bool shows_asset = step_ == Step::mesh && state.asset && mode != Mode::coverage;
    const auto& surface = shows_asset ? state.asset : state.surface;
    const float density = ImGui::GetIO().DisplayFramebufferScale.x;
    const bool points = !surface || step_ == Step::cameras || step_ == Step::framing;
    const Drawing drawing{scaled(eye.lens, density),
                          eye.camera_from_world,
                          document.framing().region,
                          solution_,
                          surface,
                          shading_of(mode),
                          points,
                          moving_,
                          px(2.5F) * density};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddImage(renderer_.draw(drawing).id(), area.corner, area.end());

    Wish wish{mode == Mode::coverage};
    if (mode == Mode::render && !moving_) {
        wish.render = {scaled(eye.lens, std::min<double>(density, widest_render / eye.lens.width)),
                       eye.camera_from_world};
    }
    document.wish(wish);
    if (!wish.render || !state.render || wish != Wish{false, state.render->camera}) return;
    if (std::exchange(render_, state.render) != state.render) render_texture_.emplace(render_->image);
    list.AddImage(render_texture_->id(), area.corner, area.end());
}

void Viewport::draw_photo(const Document& document, ui::Pictures& pictures, const ui::Area& area) {
    const View& view = solution_->scene.views[*through];
    const ui::Area photo = ui::fit(area, view.camera.lens.width, view.camera.lens.height);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const bool wipes = mode == Mode::photo || !document.state().surface;
    if (const auto* texture =
            wipes ? pictures.get({view_path(document.state().solution_folder, *through), 2048}) : nullptr) {
        const float x = photo.corner.x + wipe_ * photo.size.x;
        list.AddImage(texture->id(), photo.corner, {x, photo.end().y}, {0, 0}, {wipe_, 1});
        ImGui::SetNextItemAllowOverlap();
        ui::hotspot("Wipe", {{x - px(10), photo.corner.y}, {px(20), photo.size.y}});
        if (ImGui::IsItemHovered() || ImGui::IsItemActive()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
        if (ImGui::IsItemActive())
            wipe_ = std::clamp((ImGui::GetMousePos().x - photo.corner.x) / photo.size.x, 0.0F, 1.0F);
        list.AddLine({x, photo.corner.y}, {x, photo.end().y}, colour::text, px(2));
        list.AddCircleFilled({x, photo.centre().y}, px(8), colour::text);
    }
    list.AddRect(photo.corner, photo.end(), colour::blue, 0, 0, px(1));
    draw_caption(area, formatted("Through {}  ·  arrow keys for the next, Esc to leave", view.name));
}

void Viewport::draw_framing(Document& document, const Canvas& canvas, bool clicked) {
    Framing framing = document.framing();
    const Rigid& region_from_world = framing.region.region_from_world;
    draw_box(canvas, framing.region);
    if (tool == Tool::measure) {
        if (const auto point = clicked ? pick(canvas.area) : std::nullopt) {
            if (measured.size() == 2) measured.clear();
            measured.push_back(*point);
        }
        if (measured.size() == 2)
            canvas.line(region_from_world * measured[0], region_from_world * measured[1], colour::accent, 2);
        for (const Vec3d& point : measured) {
            if (const auto spot = canvas.locate(region_from_world * point)) {
                ImGui::GetWindowDrawList()->AddCircleFilled(*spot, px(5), colour::accent);
            }
        }
    } else if (tool == Tool::box ? edit_box(canvas, framing.region) : edit_level(canvas, framing.region)) {
        steered_ = true;
        document.set_framing(framing);
    }
}

void Viewport::draw_cameras(const Document& document, const Canvas& canvas, bool hovered, bool clicked) {
    const std::optional<int> pointed =
        draw_frusta(canvas, solution_->scene, document.framing().region, hovered && !moving_);
    draw_caption(canvas.area, pointed ? solution_->scene.views[*pointed].name : "Click a camera to look through it");
    if (pointed && clicked) through = pointed;
}

// Says why the picture is not yet the one that was asked for.
void Viewport::draw_awaited(const Document& document, const ui::Area& area) const {
    const Snapshot& state = document.state();
    if (step_ == Step::mesh && state.running == Stage::mesh && !state.asset) {
        draw_caption(area, "The surface as trained. The finished mesh is on its way");
    } else if (!state.surface) {
        const bool coming = state.history || state.running == Stage::train || document.loading();
        draw_caption(area, coming ? "The surface is on its way…" : "The surface appears here once training starts");
    } else if (mode == Mode::coverage && state.surface->views.empty()) {
        draw_caption(area, "Counting the photos that see each spot…");
    }
}

void Viewport::draw_toolbar(const Document& document, const ui::Area& area) {
    if (!document.state().surface) return;
    const ui::Font font(14);
    ImGui::SetCursorScreenPos(area.corner + px(12, 12));
    bool chosen = ui::choose("mode", modes, mode, false);
    for (int i = 0; i < std::ssize(modes); ++i) {
        if (!ui::shortcut(ImGuiKey_1 + i)) continue;
        mode = static_cast<Mode>(i);
        chosen = true;
    }
    if (chosen && mode == Mode::photo && !through)
        through = nearest_view(solution_->scene, camera(document, area).forward());
    if (mode == Mode::coverage) draw_coverage_legend(area);
}

}  // namespace gradina

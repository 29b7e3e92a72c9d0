// The 3D view of a solved project: its picture, its overlays and all that the pointer does in it.
#pragma once

#include <optional>
#include <vector>

#include "app/document.h"
#include "app/viewport/canvas.h"
#include "app/viewport/navigation.h"
#include "app/viewport/renderer.h"
#include "app/widgets/pictures.h"

namespace gradina {

enum class Mode { colour, clay, normals, depth, wire, coverage, render, photo };
enum class Tool { box, level, measure };

class Viewport {
public:
    explicit Viewport(const Shaders& shaders) : renderer_(shaders) {}

    void draw(Document& document, ui::Pictures& pictures, const ui::Area& area);

    // Whether it needs another frame soon, with no input.
    [[nodiscard]] bool animating() const { return renderer_.uploading() || moving_; }
    [[nodiscard]] const Navigation& navigation() const { return navigation_; }

    Mode mode = Mode::clay;
    Tool tool = Tool::box;
    std::optional<int> through;   // the view that it looks through
    std::vector<Vec3d> measured;  // up to two points, in the world frame

private:
    void follow(const Document& document, const ui::Area& area);
    void frame_all(const Document& document, const ui::Area& area);
    void take_over(const Document& document);
    void steer(const Document& document, const ui::Area& area);
    void fly(const Region& region);
    void obey_keys(const Document& document);
    void look_along(const Document& document, const Vec3d& direction);
    [[nodiscard]] Camera camera(const Document& document, const ui::Area& area) const;
    [[nodiscard]] std::optional<Vec3d> pick(const ui::Area& area) const;
    void draw_picture(Document& document, const Camera& eye, const ui::Area& area);
    void draw_photo(const Document& document, ui::Pictures& pictures, const ui::Area& area);
    void draw_framing(Document& document, const Canvas& canvas, bool clicked);
    void draw_cameras(const Document& document, const Canvas& canvas, bool hovered, bool clicked);
    void draw_awaited(const Document& document, const ui::Area& area) const;
    void draw_toolbar(const Document& document, const ui::Area& area);

    Renderer renderer_;
    Navigation navigation_;
    std::shared_ptr<const Solution> solution_;
    std::optional<Step> step_;
    bool steered_ = false;  // until the user moves the eye, it keeps all in view
    bool moving_ = false;
    Stopwatch since_move_;
    float wipe_ = 0.5F;
    std::shared_ptr<const Render> render_;
    std::optional<gl::Texture> render_texture_;
};

}  // namespace gradina

#include "app/viewport/renderer.h"

#include <utility>

#include "app/widgets/theme.h"

namespace gradina {
namespace {

struct PointVertex {
    Vec3f position;  // in the frame of the region as guessed
    Rgba colour;
};

}  // namespace

const gl::Texture& Renderer::draw(const Drawing& drawing) {
    const bool new_surface = follow_surface(drawing.surface);
    if (drawing == drawing_ && !new_surface) return target_->texture();
    if (drawing.solution != drawing_.solution) upload_points(*drawing.solution);
    if (drawing.lens.width != drawing_.lens.width || drawing.lens.height != drawing_.lens.height) {
        target_.emplace(drawing.lens.width, drawing.lens.height);
    }
    drawing_ = drawing;

    target_->begin();
    const ImVec4 ground = ImColor(ui::colour::viewport);
    glClearColor(ground.x, ground.y, ground.z, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glFrontFace(GL_CW);  // row 0 is the top, which mirrors the picture for OpenGL
    draw_grid();
    glEnable(GL_DEPTH_TEST);
    if (shown_) draw_surface();
    if (drawing_.points) draw_points();
    glDisable(GL_DEPTH_TEST);
    target_->end();
    return target_->texture();
}

// Says whether another surface is now shown.
bool Renderer::follow_surface(const std::shared_ptr<const Surface>& surface) {
    if (!surface) {
        arriving_.reset();
        return std::exchange(shown_, nullptr) != nullptr;
    }
    if (!arriving_ && (!shown_ || shown_->surface() != surface)) arriving_ = std::make_unique<GpuSurface>(surface);
    if (!arriving_ || !arriving_->upload_some()) return false;
    shown_ = std::move(arriving_);
    if (shown_->surface() != surface) arriving_ = std::make_unique<GpuSurface>(surface);
    return true;
}

void Renderer::upload_points(const Solution& solution) {
    std::vector<PointVertex> vertices;
    vertices.reserve(solution.scene.points.size());
    for (const TiePoint& point : solution.scene.points) {
        vertices.push_back({(solution.scene.region.region_from_world * point.position).as<float>(), point.colour});
    }
    glBindVertexArray(points_.id());
    glBindBuffer(GL_ARRAY_BUFFER, point_buffer_.id());
    glBufferData(GL_ARRAY_BUFFER, std::ssize(vertices) * sizeof(PointVertex), vertices.data(), GL_STATIC_DRAW);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(PointVertex), nullptr);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(PointVertex), reinterpret_cast<void*>(sizeof(Vec3f)));
}

double Renderer::near_plane() const { return 0.004 * length(drawing_.region.half_size); }

// Sets the uniforms of shaders/common.glsl for vertices in that region's frame.
void Renderer::aim(const gl::Program& program, const Region& frame) const {
    const Rigid camera_from_model = drawing_.camera_from_world * inverse(frame.region_from_world);
    const Pinhole& lens = drawing_.lens;
    program.use();
    program.set("camera_from_model", camera_from_model.rotation);
    program.set("model_origin", camera_from_model.translation);
    program.set("clip_from_camera", Mat3d{{2 * lens.fx / lens.width, 0, 2 * lens.cx / lens.width - 1},
                                          {0, 2 * lens.fy / lens.height, 2 * lens.cy / lens.height - 1},
                                          {0, 0, 1}});
    program.set("near_plane", near_plane());
}

void Renderer::draw_grid() const {
    const Region& region = drawing_.region;
    aim(shaders_.grid, region);
    shaders_.grid.set("height", region.ground.value_or(-region.half_size.z));
    shaders_.grid.set("reach", 3 * length(drawing_.solution->scene.region.half_size));
    shaders_.grid.set("thickness", drawing_.point_size / 2.5);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glBindVertexArray(no_vertices_.id());
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glDisable(GL_BLEND);
}

void Renderer::draw_points() const {
    const Scene& scene = drawing_.solution->scene;
    const Rigid region_from_model = drawing_.region.region_from_world * inverse(scene.region.region_from_world);
    aim(shaders_.points, scene.region);
    shaders_.points.set("region_from_model", region_from_model.rotation);
    shaders_.points.set("origin_in_region", region_from_model.translation);
    shaders_.points.set("half_size", drawing_.region.half_size);
    glPointSize(drawing_.point_size);
    glBindVertexArray(points_.id());
    glDrawArrays(GL_POINTS, 0, std::ssize(scene.points));
}

void Renderer::draw_surface() const {
    const Surface& surface = *shown_->surface();
    aim(shaders_.surface, surface.region);
    shaders_.surface.set("shading", static_cast<int>(drawing_.shading));
    shaders_.surface.set("centre", surface.box.centre().as<double>());
    shaders_.surface.set("radius", length(surface.box.size()) / 2.0);
    shaders_.surface.set("is_edge", 0);
    if (drawing_.solution->scene.kind == SceneKind::indoor) glEnable(GL_CULL_FACE);  // to look in through the near wall
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(drawing_.shading == Shading::wire ? 1 : 0, 1);
    shown_->draw(shaders_.surface, drawing_.moving);
    glDisable(GL_POLYGON_OFFSET_FILL);
    if (drawing_.shading == Shading::wire) {
        shaders_.surface.set("is_edge", 1);
        glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
        shown_->draw(shaders_.surface, drawing_.moving);
        glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    }
    glDisable(GL_CULL_FACE);
}

std::optional<Vec3d> Renderer::pick(double u, double v) const {
    if (!target_) return std::nullopt;
    const auto depth =
        target_->depth_near(static_cast<int>(u), static_cast<int>(v), static_cast<int>(3 * drawing_.point_size));
    if (!depth) return std::nullopt;
    return inverse(drawing_.camera_from_world) * (drawing_.lens.ray(u, v) * (near_plane() / (1.0 - *depth)));
}

}  // namespace gradina

// Draws the grid, the tie points and a surface into a texture, and only when something has changed.
#pragma once

#include <memory>
#include <optional>

#include "app/viewport/gpu_surface.h"

namespace gradina {

// The numbers are those of shaders/surface.frag.
enum class Shading { colour, clay, normals, depth, wire, coverage };

struct Drawing {
    Pinhole lens;  // at the texture's size
    Rigid camera_from_world;
    Region region;
    std::shared_ptr<const Solution> solution;
    std::shared_ptr<const Surface> surface;
    Shading shading = Shading::clay;
    bool points = false;
    bool moving = false;  // a heavy surface is drawn with fewer faces
    float point_size = 2;

    friend bool operator==(const Drawing&, const Drawing&) = default;
};

// Compiling them is slow, so it is done once, before the first frame.
struct Shaders {
    gl::Program grid{"grid"};
    gl::Program points{"points"};
    gl::Program surface{"surface"};
};

class Renderer {
public:
    explicit Renderer(const Shaders& shaders) : shaders_(shaders) {}

    // A surface that is still being sent shows as the one before it.
    const gl::Texture& draw(const Drawing& drawing);

    [[nodiscard]] bool uploading() const { return arriving_ != nullptr; }

    // What the last drawing shows at, or close to, a pixel; in the world frame.
    [[nodiscard]] std::optional<Vec3d> pick(double u, double v) const;

private:
    bool follow_surface(const std::shared_ptr<const Surface>& surface);
    void upload_points(const Solution& solution);
    void aim(const gl::Program& program, const Region& frame) const;
    void draw_grid() const;
    void draw_points() const;
    void draw_surface() const;
    [[nodiscard]] double near_plane() const;

    const Shaders& shaders_;
    gl::VertexArray no_vertices_;
    gl::VertexArray points_;
    gl::Buffer point_buffer_;
    std::optional<gl::Target> target_;
    std::unique_ptr<GpuSurface> shown_;
    std::unique_ptr<GpuSurface> arriving_;
    Drawing drawing_;
};

}  // namespace gradina

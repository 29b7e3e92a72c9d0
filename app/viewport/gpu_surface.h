// A surface in the graphics card's memory. It is sent a piece at a time, so that a heavy one never holds up a frame.
#pragma once

#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <span>

#include "app/viewport/gl.h"
#include "core/project/snapshot.h"

namespace gradina {

class GpuSurface {
public:
    explicit GpuSurface(std::shared_ptr<const Surface> surface);

    // Works for a few milliseconds, and says whether all has been sent.
    bool upload_some();

    // With the program in use.
    void draw(const gl::Program& program, bool light) const;

    [[nodiscard]] const std::shared_ptr<const Surface>& surface() const { return surface_; }

private:
    GLuint queue_buffer(std::span<const std::byte> bytes);
    void queue_texture(const Image& image, std::optional<gl::Texture>& texture);
    template <class T>
    void queue_attribute(GLuint index, const std::vector<T>& values, GLint components, GLenum type = GL_FLOAT);

    std::shared_ptr<const Surface> surface_;
    gl::VertexArray array_;
    std::list<gl::Buffer> buffers_;
    GLuint faces_ = 0;
    GLuint light_faces_ = 0;
    std::optional<gl::Texture> colour_map_;
    std::optional<gl::Texture> normal_map_;
    std::deque<std::function<void()>> uploads_;
};

}  // namespace gradina

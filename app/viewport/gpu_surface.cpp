#include "app/viewport/gpu_surface.h"

#include <algorithm>

#include "core/base/stopwatch.h"

namespace gradina {
namespace {

constexpr std::size_t bytes_per_piece = 1 << 20;
constexpr double seconds_per_frame = 0.006;

}  // namespace

// The indices are those of shaders/surface.vert.
GpuSurface::GpuSurface(std::shared_ptr<const Surface> surface) : surface_(std::move(surface)) {
    const Mesh& mesh = *surface_->mesh;
    queue_attribute(0, mesh.positions, 3);
    queue_attribute(1, mesh.normals, 3);
    queue_attribute(2, mesh.colours, 4, GL_UNSIGNED_BYTE);
    queue_attribute(3, mesh.uvs, 2);
    queue_attribute(4, mesh.tangents, 4);
    queue_attribute(5, surface_->views, 1);
    faces_ = queue_buffer(std::as_bytes(std::span(mesh.faces)));
    light_faces_ = queue_buffer(std::as_bytes(std::span(surface_->light_faces)));
    if (surface_->colour_map) queue_texture(*surface_->colour_map, colour_map_);
    if (surface_->normal_map) queue_texture(*surface_->normal_map, normal_map_);
}

GLuint GpuSurface::queue_buffer(std::span<const std::byte> bytes) {
    const GLuint id = buffers_.emplace_back().id();
    uploads_.emplace_back([=] {
        glBindBuffer(GL_ARRAY_BUFFER, id);
        glBufferData(GL_ARRAY_BUFFER, std::ssize(bytes), nullptr, GL_STATIC_DRAW);
    });
    for (std::size_t offset = 0; offset < bytes.size(); offset += bytes_per_piece) {
        uploads_.emplace_back([=] {
            glBindBuffer(GL_ARRAY_BUFFER, id);
            glBufferSubData(GL_ARRAY_BUFFER, offset, std::min(bytes_per_piece, bytes.size() - offset), &bytes[offset]);
        });
    }
    return id;
}

template <class T>
void GpuSurface::queue_attribute(GLuint index, const std::vector<T>& values, GLint components, GLenum type) {
    if (values.empty()) return;
    glBindVertexArray(array_.id());
    glBindBuffer(GL_ARRAY_BUFFER, queue_buffer(std::as_bytes(std::span(values))));
    glEnableVertexAttribArray(index);
    glVertexAttribPointer(index, components, type, GL_TRUE, sizeof(T), nullptr);
}

void GpuSurface::queue_texture(const Image& image, std::optional<gl::Texture>& texture) {
    uploads_.emplace_back([&] { texture.emplace(image.width, image.height); });
    const int rows = static_cast<int>(bytes_per_piece / sizeof(Rgba)) / image.width;
    for (int row = 0; row < image.height; row += rows) {
        uploads_.emplace_back([&, row, rows] { texture->upload_rows(image, row, std::min(rows, image.height - row)); });
    }
    uploads_.emplace_back([&] { texture->make_mipmaps(); });
}

bool GpuSurface::upload_some() {
    for (const Stopwatch clock; !uploads_.empty() && clock.seconds() < seconds_per_frame; uploads_.pop_front()) {
        uploads_.front()();
    }
    return uploads_.empty();
}

void GpuSurface::draw(const gl::Program& program, bool light) const {
    const auto bind = [&](const char* name, int unit, const std::optional<gl::Texture>& map) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, map ? map->id() : 0);
        program.set(name, unit);
    };
    bind("normal_map", 1, normal_map_);
    bind("colour_map", 0, colour_map_);
    program.set("has_colour_map", static_cast<int>(colour_map_.has_value()));
    program.set("has_normal_map", static_cast<int>(normal_map_ && !surface_->mesh->tangents.empty()));
    program.set("has_views", static_cast<int>(!surface_->views.empty()));

    light = light && !surface_->light_faces.empty();
    glBindVertexArray(array_.id());
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, light ? light_faces_ : faces_);
    const std::vector<Face>& faces = light ? surface_->light_faces : surface_->mesh->faces;
    glDrawElements(GL_TRIANGLES, 3 * std::ssize(faces), GL_UNSIGNED_INT, nullptr);
}

}  // namespace gradina

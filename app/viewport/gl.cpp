#include "app/viewport/gl.h"

#include <algorithm>
#include <array>
#include <vector>

#include "app/paths.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/format.h"

namespace gradina::gl {
namespace {

constexpr int samples = 4;

void attach_shader(GLuint program, GLenum kind, const std::string& name) {
    const std::string source = read_file(resource("shaders/common.glsl")) + read_file(resource("shaders/" + name));
    const char* text = source.c_str();
    const GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    GLint compiled = 0;
    std::array<char, 512> log{};
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    glDeleteShader(shader);
    if (compiled == 0) throw Error("The graphics driver refused the shader \"{}\": {}", name, log.data());
}

void attach(GLenum slot, const Renderbuffer& buffer, GLenum format, int sample_count, const Texture& like) {
    glBindRenderbuffer(GL_RENDERBUFFER, buffer.id());
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, sample_count, format, like.width(), like.height());
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, slot, GL_RENDERBUFFER, buffer.id());
}

}  // namespace

Texture::Texture(int width, int height) : width_(width), height_(height) {
    glBindTexture(GL_TEXTURE_2D, id());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
        glTexParameteri(GL_TEXTURE_2D, axis, GL_CLAMP_TO_EDGE);
}

Texture::Texture(const Image& image) : Texture(image.width, image.height) { upload_rows(image, 0, image.height); }

void Texture::upload_rows(const Image& image, int first, int count) const {
    glBindTexture(GL_TEXTURE_2D, id());
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, first, width_, count, GL_RGBA, GL_UNSIGNED_BYTE, &image.at(0, first));
}

void Texture::make_mipmaps() const {
    glBindTexture(GL_TEXTURE_2D, id());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 3);  // coarser ones would mix an atlas's charts
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glGenerateMipmap(GL_TEXTURE_2D);
}

Program::Program(std::string_view name) : id_(glCreateProgram()) {
    attach_shader(id_, GL_VERTEX_SHADER, formatted("{}.vert", name));
    attach_shader(id_, GL_FRAGMENT_SHADER, formatted("{}.frag", name));
    glLinkProgram(id_);
    GLint linked = 0;
    glGetProgramiv(id_, GL_LINK_STATUS, &linked);
    if (linked == 0) throw Error("The graphics driver could not link the \"{}\" shaders.", name);
}

void Program::set(const char* name, const Mat3d& matrix) const {
    const Mat3f rows = matrix.as<float>();
    glUniformMatrix3fv(location(name), 1, GL_TRUE, &rows.x.x);
}

Target::Target(int width, int height) : texture_(width, height) {
    glBindFramebuffer(GL_FRAMEBUFFER, resolved_.id());
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_.id(), 0);
    attach(GL_DEPTH_ATTACHMENT, depth_, GL_DEPTH_COMPONENT24, 0, texture_);
    glBindFramebuffer(GL_FRAMEBUFFER, sampled_.id());
    attach(GL_COLOR_ATTACHMENT0, sampled_colour_, GL_RGBA8, samples, texture_);
    attach(GL_DEPTH_ATTACHMENT, sampled_depth_, GL_DEPTH_COMPONENT24, samples, texture_);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

void Target::begin() const {
    glBindFramebuffer(GL_FRAMEBUFFER, sampled_.id());
    glViewport(0, 0, texture_.width(), texture_.height());
}

void Target::end() const {
    const int width = texture_.width();
    const int height = texture_.height();
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved_.id());
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

std::optional<float> Target::depth_near(int x, int y, int reach) const {
    const int side = 2 * reach + 1;
    std::vector<float> depths(static_cast<std::size_t>(side) * side, 1);  // what is outside the picture stays 1
    glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved_.id());
    glReadPixels(x - reach, y - reach, side, side, GL_DEPTH_COMPONENT, GL_FLOAT, depths.data());
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    const float middle = depths[depths.size() / 2];
    const float depth = middle < 1 ? middle : std::ranges::min(depths);
    return depth < 1 ? std::optional(depth) : std::nullopt;
}

}  // namespace gradina::gl

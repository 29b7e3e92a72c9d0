// Owners of OpenGL objects. They need the window's context, from construction to destruction.
#pragma once

#include <GL/glcorearb.h>

#include <optional>
#include <string_view>
#include <utility>

#include "core/math/vec.h"
#include "core/scene/image.h"

namespace gradina::gl {

template <void (*Make)(GLsizei, GLuint*), void (*Free)(GLsizei, const GLuint*)>
class Object {
public:
    Object() { Make(1, &id_); }
    Object(const Object&) = delete;
    Object& operator=(const Object&) = delete;
    ~Object() { Free(1, &id_); }

    [[nodiscard]] GLuint id() const { return id_; }

private:
    GLuint id_ = 0;
};

using Buffer = Object<glGenBuffers, glDeleteBuffers>;
using VertexArray = Object<glGenVertexArrays, glDeleteVertexArrays>;
using Framebuffer = Object<glGenFramebuffers, glDeleteFramebuffers>;
using Renderbuffer = Object<glGenRenderbuffers, glDeleteRenderbuffers>;

// Row 0 is the top of the picture.
class Texture : public Object<glGenTextures, glDeleteTextures> {
public:
    Texture(int width, int height);
    explicit Texture(const Image& image);

    void upload_rows(const Image& image, int first, int count) const;
    void make_mipmaps() const;

    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] int height() const { return height_; }

private:
    int width_;
    int height_;
};

// From shaders/NAME.vert and shaders/NAME.frag, each after shaders/common.glsl.
class Program {
public:
    explicit Program(std::string_view name);
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    ~Program() { glDeleteProgram(id_); }

    void use() const { glUseProgram(id_); }
    void set(const char* name, int value) const { glUniform1i(location(name), value); }
    void set(const char* name, double value) const { glUniform1f(location(name), value); }
    void set(const char* name, const Vec3d& v) const { glUniform3f(location(name), v.x, v.y, v.z); }
    void set(const char* name, const Mat3d& matrix) const;

private:
    [[nodiscard]] GLint location(const char* name) const { return glGetUniformLocation(id_, name); }

    GLuint id_;
};

// A multisampled picture with depth.
class Target {
public:
    Target(int width, int height);

    void begin() const;
    void end() const;

    [[nodiscard]] const Texture& texture() const { return texture_; }

    // The nearest depth within a few pixels, from 0 to 1, if anything was drawn there.
    [[nodiscard]] std::optional<float> depth_near(int x, int y, int reach) const;

private:
    Texture texture_;
    Renderbuffer depth_;
    Renderbuffer sampled_colour_;
    Renderbuffer sampled_depth_;
    Framebuffer resolved_;
    Framebuffer sampled_;
};

}  // namespace gradina::gl

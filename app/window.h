// The system window, with its OpenGL, ImGui and ImPlot contexts. There is one at a time.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/project/records.h"

struct GLFWwindow;

namespace gradina {

class Window {
public:
    // Throws an Error if there is no display. Takes its size and scale from `preferences`, and keeps the size there.
    explicit Window(Preferences& preferences);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    // Sleeps until the user does something, or for that long at most. Says whether they did.
    bool wait(double seconds);

    // Has the next `wait` return at once, as if the user had done something.
    void disturb() { disturbed_ = true; }

    void begin_frame();
    void end_frame() const;

    [[nodiscard]] std::vector<std::filesystem::path> take_dropped() { return std::exchange(dropped_, {}); }
    [[nodiscard]] bool should_close() const;
    [[nodiscard]] bool minimised() const;
    void request_close() const;
    void set_title(const std::string& title) const;

    // Whether the CPU does the drawing, and so takes it from training.
    [[nodiscard]] bool draws_in_software() const { return software_; }
    [[nodiscard]] GLFWwindow* handle() const { return handle_.get(); }

private:
    [[nodiscard]] float screen_scale() const;

    Preferences& preferences_;
    std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> handle_;
    std::vector<std::filesystem::path> dropped_;
    float scale_ = 0;
    bool disturbed_ = true;
    bool software_ = false;
};

}  // namespace gradina

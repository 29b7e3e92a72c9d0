#include "app/window.h"

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>
#include <implot.h>

#include <cstdlib>
#include <utility>

#include "app/widgets/landmarks.h"
#include "app/widgets/theme.h"
#include "core/base/error.h"

namespace gradina {
namespace {

constexpr int least_width = 900;
constexpr int least_height = 540;

[[noreturn]] void fail(std::string_view what) {
    const char* text = nullptr;
    glfwGetError(&text);
    const std::string reason = text != nullptr ? text : "no reason given";
    glfwTerminate();
    throw Error("The studio cannot {} ({}): use `gradina reconstruct`, which needs no window.", what, reason);
}

GLFWwindow* create(const Preferences& preferences) {
    if (std::getenv("WAYLAND_DISPLAY") == nullptr)
        glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);  // or its probe complains
    if (glfwInit() == GLFW_FALSE) fail("find a display");
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "gradina");
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "gradina");
    GLFWwindow* window =
        glfwCreateWindow(preferences.window_width, preferences.window_height, "Gradina", nullptr, nullptr);
    if (window == nullptr) fail("get OpenGL 3.3");
    return window;
}

Window& owner(GLFWwindow* window) { return *static_cast<Window*>(glfwGetWindowUserPointer(window)); }

}  // namespace

Window::Window(Preferences& preferences)
    : preferences_(preferences), handle_(create(preferences), [](GLFWwindow*) { glfwTerminate(); }) {
    glfwMakeContextCurrent(handle());
    glfwSwapInterval(1);
    glfwSetWindowUserPointer(handle(), this);
    glfwSetWindowSizeLimits(handle(), least_width, least_height, GLFW_DONT_CARE, GLFW_DONT_CARE);
    glfwSetWindowRefreshCallback(handle(), [](GLFWwindow* window) { owner(window).disturbed_ = true; });
    glfwSetFramebufferSizeCallback(handle(), [](GLFWwindow* window, int, int) { owner(window).disturbed_ = true; });
    glfwSetDropCallback(handle(), [](GLFWwindow* window, int count, const char** paths) {
        owner(window).dropped_.assign(paths, paths + count);
        owner(window).disturbed_ = true;
    });
    software_ = std::string_view(reinterpret_cast<const char*>(glGetString(GL_RENDERER))).starts_with("llvmpipe");

    ImGui::CreateContext();
    ImPlot::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().ConfigInputTextCursorBlink = false;  // a resting window draws nothing
    ui::load_fonts();
    ImGui_ImplGlfw_InitForOpenGL(handle(), true);
    ImGui_ImplOpenGL3_Init("#version 330 core");
}

Window::~Window() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImPlot::DestroyContext();
    ImGui::DestroyContext();
}

bool Window::wait(double seconds) {
    const auto stirred = [this] { return disturbed_ || !ImGui::GetCurrentContext()->InputEventsQueue.empty(); };
    if (seconds > 0 && !stirred()) {
        glfwWaitEventsTimeout(seconds);
    } else {
        glfwPollEvents();
    }
    return stirred();
}

// Where the system scales the window itself, its units are already the right size.
float Window::screen_scale() const {
    float scale = 1;
    if (glfwGetPlatform() == GLFW_PLATFORM_X11) glfwGetWindowContentScale(handle(), &scale, nullptr);
    return scale;
}

void Window::begin_frame() {
    disturbed_ = false;
    const float scale = preferences_.scale > 0 ? preferences_.scale : screen_scale();
    if (std::exchange(scale_, scale) != scale) ui::apply_theme(scale);
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
    ui::clear_landmarks();
    const ImVec2 size = ImGui::GetIO().DisplaySize / screen_scale();
    preferences_.window_width = static_cast<int>(size.x);
    preferences_.window_height = static_cast<int>(size.y);
}

void Window::end_frame() const {
    ImGui::Render();
    const ImVec4 ground = ImColor(ui::colour::backdrop);
    glClearColor(ground.x, ground.y, ground.z, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    glfwSwapBuffers(handle());
}

bool Window::should_close() const { return glfwWindowShouldClose(handle()) == GLFW_TRUE; }

bool Window::minimised() const { return glfwGetWindowAttrib(handle(), GLFW_ICONIFIED) == GLFW_TRUE; }

void Window::request_close() const { glfwSetWindowShouldClose(handle(), GLFW_TRUE); }

void Window::set_title(const std::string& title) const { glfwSetWindowTitle(handle(), title.c_str()); }

}  // namespace gradina

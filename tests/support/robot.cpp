#include "tests/support/robot.h"

#include <GLFW/glfw3.h>

#include <fstream>
#include <utility>

#include "core/base/error.h"

// X's headers define common words as macros, so they come last.
#include <X11/XKBlib.h>
#include <X11/Xutil.h>
#include <X11/extensions/XTest.h>

namespace gradina {
namespace {

double seconds_waited_for_core() {
    double running = 0;
    double waiting = 0;
    std::ifstream("/proc/thread-self/schedstat") >> running >> waiting;
    return waiting / 1e9;
}

}  // namespace

Robot::Robot(Pace pace) : studio(std::move(pace)), display_(XOpenDisplay(nullptr)) {
    XAutoRepeatOff(display_);
    glfwSetWindowPos(studio.window().handle(), 0, 0);
    settle();
}

Robot::~Robot() { XCloseDisplay(display_); }

bool Robot::tick() {
    const double waited = seconds_waited_for_core();
    const bool drew = studio.tick();
    longest_own_frame = std::max(longest_own_frame, studio.busy_seconds() - (seconds_waited_for_core() - waited));
    longest_frame = std::max(longest_frame, studio.busy_seconds());
    if (const GLenum error = glGetError(); error != GL_NO_ERROR) throw Error("OpenGL error {:#x}", error);
    return drew;
}

void Robot::wait_until(std::string_view what, const std::function<bool()>& condition, double seconds) {
    for (const Stopwatch clock; !condition(); tick()) {
        if (clock.seconds() > (studio.complaint().empty() ? seconds : 10))
            throw Error("Waited in vain for {}. {}", what, studio.complaint());
    }
}

void Robot::wait_for_rest() {
    wait_until("the job to rest", [this] { return has_project() && document().at_rest(); }, 300);
    settle();
}

void Robot::settle() {
    XSync(display_, False);

    studio.window().disturb();
    for (int frames = 0; frames < 2 || (has_project() && studio.workspace()->animating);) frames += tick() ? 1 : 0;
}

ui::Area Robot::find(std::string_view name) {
    wait_until(name, [name] { return ui::find_landmark(name).has_value(); }, 60);
    return *ui::find_landmark(name);
}

void Robot::move_to(ImVec2 spot) {
    XTestFakeMotionEvent(display_, -1, static_cast<int>(spot.x), static_cast<int>(spot.y), 0);
    XSync(display_, False);
    wait_until(
        "the pointer",
        [&] {
            const ImVec2 off = ImGui::GetMousePos() - spot;
            return std::abs(off.x) < 1 && std::abs(off.y) < 1;
        },
        10);
    studio.window().disturb();
    tick();  // a control that overlaps another is hovered a frame late
}

void Robot::set_button(int button, bool down) {
    XTestFakeButtonEvent(display_, button, down ? True : False, 0);
    XSync(display_, False);
    const ImGuiMouseButton which = button == 1   ? ImGuiMouseButton_Left
                                   : button == 2 ? ImGuiMouseButton_Middle
                                                 : ImGuiMouseButton_Right;
    wait_until("the button", [&] { return ImGui::IsMouseDown(which) == down; }, 10);
}

// A landmark is where the last frame drew it, and news from the job may move it in the next.
ImVec2 Robot::point_at(std::string_view name, float across) {
    for (ImVec2 spot{-1, -1};;) {
        const ui::Area area = find(name);
        const ImVec2 wanted = area.corner + area.size * ImVec2{across, 0.5F};
        if (std::exchange(spot, wanted) == wanted) return spot;
        move_to(spot);
    }
}

void Robot::click(std::string_view name, float across) {
    point_at(name, across);
    click_here();
}

void Robot::click_at(ImVec2 spot) {
    move_to(spot);
    click_here();
}

void Robot::click_here() {
    set_button(1, true);
    set_button(1, false);
    settle();
}

void Robot::drag(std::string_view name, ImVec2 by, int button) {
    const ImVec2 from = point_at(name);
    set_button(button, true);
    for (const float part : {0.5F, 1.0F}) move_to(from + by * part);
    set_button(button, false);
    settle();
}

void Robot::hold(std::string_view name, int button, const char* key, const std::function<bool()>& condition) {
    const KeyCode code = XKeysymToKeycode(display_, XStringToKeysym(key));
    point_at(name);
    set_button(button, true);
    XTestFakeKeyEvent(display_, code, True, 0);
    XSync(display_, False);
    wait_until(key, condition);
    XTestFakeKeyEvent(display_, code, False, 0);
    set_button(button, false);
    settle();
}

void Robot::press(std::initializer_list<const char*> keys) {
    for (const int down : {True, False}) {
        for (const char* key : keys)
            XTestFakeKeyEvent(display_, XKeysymToKeycode(display_, XStringToKeysym(key)), down, 0);
        settle();
    }
}

void Robot::type(std::string_view text) {
    const KeyCode shift = XKeysymToKeycode(display_, XK_Shift_L);
    for (const char letter : text) {
        const KeyCode key = XKeysymToKeycode(display_, letter);
        const bool shifted = XkbKeycodeToKeysym(display_, key, 0, 0) != static_cast<KeySym>(letter);
        for (const int down : {True, False}) {
            if (shifted) XTestFakeKeyEvent(display_, shift, down, 0);
            XTestFakeKeyEvent(display_, key, down, 0);
        }
    }
    settle();
    wait_until("the typing", [this] { return !studio.window().wait(0); }, 60);
}

// A real drop needs a second program, so this calls what GLFW would call.
void Robot::drop(const std::filesystem::path& path) {
    GLFWwindow* window = studio.window().handle();
    const GLFWdropfun on_drop = glfwSetDropCallback(window, nullptr);
    glfwSetDropCallback(window, on_drop);
    const char* name = path.c_str();
    on_drop(window, 1, &name);
    settle();
}

Image Robot::look(const ui::Area& area) {
    settle();
    glFinish();
    Image image(static_cast<int>(area.size.x), static_cast<int>(area.size.y));
    XImage* shot = XGetImage(display_, DefaultRootWindow(display_), static_cast<int>(area.corner.x),
                             static_cast<int>(area.corner.y), image.width, image.height, AllPlanes, ZPixmap);
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            const auto channel = [pixel = XGetPixel(shot, x, y)](int shift) {
                return static_cast<std::uint8_t>(pixel >> shift);
            };
            image.at(x, y) = {channel(16), channel(8), channel(0)};
        }
    }
    XDestroyImage(shot);
    return image;
}

}  // namespace gradina

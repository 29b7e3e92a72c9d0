// Works a real studio window as a person would: by the X server's own pointer and keyboard, and by looking at the
// screen.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string_view>

#include "app/studio.h"

struct _XDisplay;

namespace gradina {

// Each call throws if what it waits for does not come, or on any OpenGL error.
class Robot {
public:
    explicit Robot(Pace pace = {});
    Robot(const Robot&) = delete;
    Robot& operator=(const Robot&) = delete;
    ~Robot();

    void wait_until(std::string_view what, const std::function<bool()>& condition, double seconds = 60);
    void wait_for_rest();

    // Until the screen shows all that has happened.
    void settle();

    // By the name of a landmark, which is waited for. `across` runs from 0 at its left to 1 at its right.
    ui::Area find(std::string_view name);
    void click(std::string_view name, float across = 0.5F);
    void click_at(ImVec2 spot);
    void drag(std::string_view name, ImVec2 by, int button = 1);

    // Holds a mouse button and a key over the landmark until the condition is met.
    void hold(std::string_view name, int button, const char* key, const std::function<bool()>& condition);

    // X's names for keys that are held together, such as "Control_L" and "z".
    void press(std::initializer_list<const char*> keys);
    void type(std::string_view text);
    void drop(const std::filesystem::path& path);

    Image look(const ui::Area& area);
    Image look(std::string_view name) { return look(find(name)); }

    [[nodiscard]] bool has_project() { return studio.workspace() != nullptr; }
    [[nodiscard]] Document& document() { return studio.workspace()->document; }
    [[nodiscard]] const Snapshot& state() { return document().state(); }

    Studio studio;
    double longest_frame = 0;      // in seconds
    double longest_own_frame = 0;  // without the time that the window's thread waited for a free core

private:
    bool tick();
    void move_to(ImVec2 spot);
    ImVec2 point_at(std::string_view name, float across = 0.5F);
    void click_here();
    void set_button(int button, bool down);

    _XDisplay* display_;
};

}  // namespace gradina

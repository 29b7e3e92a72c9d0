#include "tests/support/virtual_screen.h"

#include <dlfcn.h>

#include <future>

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/subprocess.h"

namespace gradina {

VirtualScreen::VirtualScreen(int width, int height) {
    const std::string prefix = GRADINA_DISPLAY_PREFIX;
    // Once it is loaded, the OpenGL dispatcher finds this driver by name, whatever the system has.
    if (dlopen((prefix + "/lib/libGLX_mesa.so.0").c_str(), RTLD_NOW) == nullptr) {
        throw Error("Cannot load Mesa ({}): `./run test` installs it.", dlerror());
    }
    const std::vector<std::string> command{prefix + "/bin/Xvfb",
                                           "-displayfd",
                                           "1",
                                           "-nolisten",
                                           "tcp",
                                           "-noreset",
                                           "-screen",
                                           "0",
                                           formatted("{}x{}x24", width, height),
                                           "-xkbdir",
                                           prefix + "/share/xkeyboard-config-2"};
    std::promise<std::string> started;
    std::future<std::string> number = started.get_future();
    server_ = std::jthread([command, started = std::move(started)](const std::stop_token& stop) mutable {
        bool told = false;
        std::string output;
        const auto on_line = [&](std::string_view line) {
            output += line;
            if (told || line.empty() || line.find_first_not_of("0123456789") != std::string_view::npos) return;
            started.set_value(std::string(line));
            told = true;
        };
        try {
            run_program(command, on_line, stop);
            throw Error("Xvfb ended: {}", output);
        } catch (...) {
            if (!told) started.set_exception(std::current_exception());
        }
    });
    setenv("DISPLAY", (":" + number.get()).c_str(), 1);
    setenv("__GLX_VENDOR_LIBRARY_NAME", "mesa", 1);
    unsetenv("WAYLAND_DISPLAY");
}

}  // namespace gradina

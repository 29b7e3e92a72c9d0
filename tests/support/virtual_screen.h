// An X server of our own on a free display, drawn by Mesa's software rasteriser, both from the `display` environment.
#pragma once

#include <thread>

namespace gradina {

// Sets DISPLAY, so make it before any window.
class VirtualScreen {
public:
    VirtualScreen(int width, int height);

private:
    std::jthread server_;
};

}  // namespace gradina

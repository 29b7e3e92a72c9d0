#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include "app/panels/workspace.h"

namespace gradina {

struct StartChoice {
    Wanted wanted = Wanted::nothing;
    std::filesystem::path project;  // a recent one that was clicked
};

StartChoice draw_start_screen(std::span<const std::filesystem::path> recent, std::string_view machine,
                              ui::Pictures& pictures);

}  // namespace gradina

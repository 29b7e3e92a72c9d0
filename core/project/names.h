// The words for each choice, as typed on the command line and kept in a project. They are in the enum's order.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "core/project/settings.h"

namespace gradina {

constexpr auto names_of(Quality) { return std::array{"draft", "standard", "fine"}; }
constexpr auto names_of(MethodKind) { return std::array{"gradina", "neuralangelo", "bakedangelo"}; }
constexpr auto names_of(GradientExchange) { return std::array{"sparse", "dense"}; }
constexpr auto names_of(SceneKind) { return std::array{"object", "indoor", "outdoor", "turntable"}; }
constexpr auto names_of(MaskUse) { return std::array{"subject", "ignore"}; }
constexpr auto names_of(ExportFrame) { return std::array{"upright", "input"}; }
constexpr auto names_of(ExportPreset) { return std::array{"blender", "unreal", "unity", "print"}; }
constexpr auto names_of(Stage) { return std::array{"import", "solve", "train", "export"}; }

template <class T>
concept Named = requires(T value) { names_of(value); };

template <Named T>
constexpr const char* name_of(T value) {
    return names_of(value).at(static_cast<std::size_t>(value));
}

template <Named T>
std::optional<T> named(std::string_view name) {
    const auto names = names_of(T{});
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) return std::nullopt;
    return static_cast<T>(found - names.begin());
}

}  // namespace gradina

// Neuralangelo's and sdfstudio's settings, by their own dotted names. Either tool's work on either method.
#pragma once

#include <string>
#include <string_view>

#include "core/classic/recipe.h"

namespace gradina::classic {

// Gradina's own: with "true", only a lack of memory scales a size down.
constexpr const char* full_size_setting = "full_size";

// Which of sdfstudio's data parsers gives `bias` its unit.
constexpr const char* parser_setting = "dataparser";

// Both tools take a hyphen and an underscore alike.
std::string setting_name(std::string_view typed);

enum class Effect {
    applied,
    as_built,  // it asks for what is always done
    none,
};

// `name` is a `setting_name`. Throws an Error that names a value which makes no sense.
Effect effect_of(MethodKind method, const std::string& name, const std::string& value);

bool wants_full_size(const MethodSettings& settings);

// Batches to a step are no part of a recipe, as they can change in a run: this takes them out of the settings.
std::optional<int> take_accumulation(MethodSettings& settings);

// The published recipe with the user's settings. Throws as above.
Recipe asked_recipe(MethodKind method, SceneKind kind, const MethodSettings& settings);

}  // namespace gradina::classic

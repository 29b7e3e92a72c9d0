// Takes Neuralangelo's and sdfstudio's settings into a project's own.
#pragma once

#include "core/project/settings.h"

namespace gradina {

struct Config {
    MethodSettings settings;
    std::vector<std::string> notes;
};

// A Neuralangelo YAML file. Its `data.root` is made absolute, if it is there.
Config read_config(const std::filesystem::path& file);

// Goes over to another method. Its batch and settings are left to their defaults.
void change_method(TrainOptions& options, MethodKind method);

// Adds those that have an effect on the options' method, and returns a sentence that names the others, if there are
// any. Throws an Error for a bad value.
std::vector<std::string> take_method_settings(const MethodSettings& given, TrainOptions& options);

// That sentence, for settings of which none has an effect.
std::vector<std::string> name_as_idle(const MethodSettings& idle, std::string_view where = "here");

// The scene as a method is to see it. Neuralangelo's users bound it with a sphere, and expect all that is in it: so
// where a data set or a setting gives one, a classic method's region is the box round it, unless the user has
// corrected the region. `scene` comes with the region as guessed.
void frame_for_method(Scene& scene, const Settings& settings, const std::optional<Sphere>& given);

}  // namespace gradina

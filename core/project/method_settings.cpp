#include "core/project/method_settings.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/classic/settings.h"
#include "core/io/yaml_settings.h"

namespace gradina {

Config read_config(const std::filesystem::path& file) {
    const auto [values, notes] = read_yaml_settings(file);
    // Gradina would choose these by the kind of scene, but a file that is silent on them means the published values.
    Config config{{{"model.object.sdf.mlp.inside_out", "False"},
                   {"model.object.sdf.mlp.out_bias", "0.5"},
                   {"model.object.sdf.encoding.coarse2fine.init_active_level", "4"},
                   {"model.background.enabled", "True"},
                   {"model.appear_embed.enabled", "False"}},
                  notes};
    for (const auto& [name, value] : values) config.settings[classic::setting_name(name)] = value;
    if (const auto root = config.settings.find("data.root"); root != config.settings.end()) {
        if (const std::filesystem::path found = find_from(file, root->second); !found.empty()) root->second = found;
    }
    return config;
}

void change_method(TrainOptions& options, MethodKind method) {
    if (std::exchange(options.method, method) == method) return;
    options.rays_per_batch.reset();
    options.settings.clear();
}

std::vector<std::string> take_method_settings(const MethodSettings& given, TrainOptions& options) {
    if (options.method == MethodKind::gradina) return name_as_idle(given, "on the default method");
    MethodSettings idle;
    for (const auto& [name, value] : given) {
        const classic::Effect effect = classic::effect_of(options.method, name, value);
        if (effect != classic::Effect::as_built)
            (effect == classic::Effect::applied ? options.settings : idle)[name] = value;
    }
    options.accumulation = classic::take_accumulation(options.settings).value_or(options.accumulation);
    return name_as_idle(idle);
}

std::vector<std::string> name_as_idle(const MethodSettings& idle, std::string_view where) {
    std::string names;
    for (const auto& [name, value] : idle) names += formatted("{}{:.200}", names.empty() ? "" : ", ", name);
    if (names.empty()) return {};
    return {formatted("These settings have no effect {}: {}.", where, names)};
}

void frame_for_method(Scene& scene, const Settings& settings, const std::optional<Sphere>& given) {
    const Region guessed = std::exchange(scene.region, settings.framing_for(scene.region).region);
    const TrainOptions& options = settings.training;
    if (scene.region != guessed) return;
    scene.sphere = given;
    if (options.method == MethodKind::gradina) return;
    const classic::Recipe recipe = classic::asked_recipe(options.method, scene.kind, options.settings);
    if (!given && recipe.readjust == Sphere{}) return;
    scene.sphere = classic::base_sphere(scene);
    const auto [centre, radius] = classic::readjusted(*scene.sphere, recipe);

    Vec3d middle = guessed.region_from_world * centre;
    const double top = middle.z + radius;
    const bool grounded = guessed.ground && std::abs(*guessed.ground - middle.z) < radius;
    const double bottom = std::max(middle.z - radius, grounded ? -guessed.half_size.z : -HUGE_VAL);
    middle.z = (top + bottom) / 2;
    scene.region = {Rigid{.translation = -middle} * guessed.region_from_world,
                    {radius, radius, (top - bottom) / 2},
                    grounded ? std::optional(*guessed.ground - middle.z) : std::nullopt};
}

}  // namespace gradina

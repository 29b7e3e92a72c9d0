#include "core/classic/recipe.h"

#include <algorithm>
#include <initializer_list>

namespace gradina::classic {

Recipe published(MethodKind method, SceneKind kind) {
    Recipe recipe{.method = method};
    if (is_a_place(kind)) recipe.first_levels = 8;
    if (kind == SceneKind::indoor) {
        recipe.inside_out = 1;
        recipe.start_radius = 0.9;  // the sphere lies close round a room, and the cameras must start in empty space
        recipe.background = Background::none;
    }
    if (!recipe.baked()) return recipe;
    recipe.first_levels = 4;
    recipe.coarsest = 64;
    recipe.finest = 4096;
    recipe.appearance = 32;
    recipe.taps = 6;
    recipe.background = Background::grid;
    recipe.coarse_samples = 256;
    recipe.fine_samples = 96;
    recipe.rays = 8192;
    recipe.images = 1;
    recipe.colour_weight = 1.0 / 3;
    recipe.eikonal_weight = 0.01;
    recipe.iterations = 1'000'000;
    recipe.curvature_warm_up = 20'000;
    recipe.level_iterations = 10'000;
    recipe.first_drop = 600'000;
    recipe.second_drop = 800'000;
    recipe.anneal = 0.01;
    return recipe;
}

bool is_sound(const Recipe& r) {
    const auto within = [](std::initializer_list<int> values, int least, int most) {
        return std::ranges::all_of(values, [&](int value) { return value >= least && value <= most; });
    };
    return within({r.levels, r.background_levels, r.distance_layers, r.colour_layers, r.background_layers, r.thinning,
                   r.draws},
                  1, most_levels) &&
           within({r.coarsest, r.finest, r.rays}, 2, 1 << 20) && r.coarsest <= r.finest &&
           within({r.table_bits, r.background_bits}, 8, 24) &&
           (r.features == 2 || r.features == 4 || r.features == 8) && (r.taps == 4 || r.taps == 6) &&
           within({r.distance_width, r.colour_width, r.background_width, r.appearance, r.coarse_samples, r.fine_samples,
                   r.final_samples, r.images, r.first_levels},
                  1, 1024) &&
           within({r.background_samples}, 0, 1024) && within({r.rounds}, 0, 16) &&
           within({static_cast<int>(r.background)}, 0, 2);
}

Sphere base_sphere(const Scene& scene) {
    return scene.sphere.value_or(
        Sphere{inverse(scene.region.region_from_world).translation, length(scene.region.half_size)});
}

Sphere readjusted(const Sphere& sphere, const Recipe& recipe) {
    return {sphere.centre + recipe.readjust.centre, sphere.radius * recipe.readjust.radius};
}

}  // namespace gradina::classic

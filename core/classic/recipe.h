// All that sets a classic method's size and schedule. Lengths are in radii of the bounding sphere.
#pragma once

#include "core/scene/scene.h"
#include "core/train/options.h"

namespace gradina::classic {

enum class Background { none, network, grid };

// What `start_radius` is measured in: the bounding sphere's radius, the world's unit, or that of nerfstudio's data
// parser, in which the cameras just fit between -1 and 1.
enum class Unit { sphere, world, cameras };

constexpr int most_levels = 32;

// The defaults are Neuralangelo's (Li et al. 2023). It is part of the checkpoint, so it has no padding.
struct Recipe {
    MethodKind method = MethodKind::neuralangelo;

    // The hash grid. Resolutions are in cells from -reach to reach.
    int levels = 16;
    int first_levels = 4;
    int coarsest = 32;
    int finest = 2048;
    int table_bits = 22;
    int features = 8;

    int distance_layers = 1;
    int distance_width = 256;
    int colour_layers = 4;
    int colour_width = 256;
    int has_appearance = 1;
    int appearance = 8;  // numbers that are learnt for each view
    int taps = 4;
    int inside_out = 0;
    Unit start_unit = Unit::sphere;

    Background background = Background::network;
    int background_layers = 8;
    int background_width = 256;
    int background_levels = 16;  // of a grid
    int background_bits = 19;
    int white = 0;  // what a ray that meets nothing sees; else black

    // Samples on a ray. Neuralangelo looks at the coarse ones and adds the fine ones in each round; bakedangelo looks
    // at both with its proposal networks, and then takes the final ones.
    int coarse_samples = 64;
    int fine_samples = 16;
    int rounds = 4;
    int thinning = 1;  // one coarse sample of this many is trained
    int final_samples = 48;
    int background_samples = 32;

    // A device's batch is the product of these two.
    int rays = 512;
    int images = 2;
    int draws = 1;  // a ray that misses the region is drawn up to this many times
    int seed = 0;

    double reach = 2;
    double start_radius = 0.5;
    double start_sharpness = 3;  // the logarithm of NeuS's s
    double first_beta = 0.1;     // VolSDF's
    double last_beta = 2e-4;
    double beta_power = 0.8;  // 1 / beta grows as this power of the progress

    double colour_weight = 1;  // on the sum of the three channels' errors
    double eikonal_weight = 0.1;
    double curvature_weight = 5e-4;
    double rate = 1e-3;
    double weight_decay = 1e-2;
    double drop_factor = 10;
    double haste = 1;  // raises the rates of a short run

    // In iterations. Progress maps onto them, however many steps a run really takes.
    double iterations = 500'000;
    double warm_up = 5000;
    double curvature_warm_up = 5000;  // bakedangelo's
    double level_iterations = 5000;
    double beta_iterations = 1'000'000;
    double first_drop = 300'000;
    double second_drop = 400'000;
    double anneal = 0.1;  // the share of the run in which NeuS's cosine, or the proposals, come into force

    // Moves and scales the bounding sphere, in the world frame.
    Sphere readjust;

    // Set by `fitted`.
    Sphere sphere;           // in the region's frame and world units
    double budgets[3] = {};  // rays, by Quality

    [[nodiscard]] bool baked() const { return method == MethodKind::bakedangelo; }
    [[nodiscard]] int trained_samples() const {
        return baked() ? final_samples : (coarse_samples + thinning - 1) / thinning + rounds * fine_samples;
    }
};

// The method's published settings for a kind of scene.
Recipe published(MethodKind method, SceneKind kind);

// Whether its sizes are within the limits of the settings.
bool is_sound(const Recipe& recipe);

// The data set's bounds, or else the sphere round the region; in the world frame.
Sphere base_sphere(const Scene& scene);
Sphere readjusted(const Sphere& sphere, const Recipe& recipe);

}  // namespace gradina::classic

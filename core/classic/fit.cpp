#include "core/classic/fit.h"

#include <algorithm>
#include <array>

#include "core/base/format.h"
#include "core/classic/grid.h"
#include "core/classic/settings.h"

namespace gradina::classic {
namespace {

constexpr double cores_per_gpu = 70;    // an RTX 4090 by its users' reports, beside the costs below
constexpr double bytes_per_value = 16;  // with its gradient and Adam's two moments
constexpr double memory_for_tables = 0.6;

struct Size {
    double core_seconds_per_ray;
    double least_rays;  // that it needs to beat the next size down
};

// Published, medium and small.
constexpr std::array<Size, 3> sizes{{{8e-3, 1e8}, {8e-4, 3e7}, {2e-4, 0}}};

struct Scaled {
    int Recipe::* field;
    const char* name;
    int smaller[2][2];  // medium and small, for neuralangelo and bakedangelo
};

constexpr Scaled scaled[] = {{&Recipe::levels, "levels", {{16, 16}, {8, 8}}},
                             {&Recipe::finest, "finest level", {{2048, 2048}, {1024, 1024}}},
                             {&Recipe::table_bits, "table bits", {{19, 19}, {17, 17}}},
                             {&Recipe::features, "features", {{4, 4}, {4, 4}}},
                             {&Recipe::distance_width, "SDF width", {{64, 64}, {32, 32}}},
                             {&Recipe::colour_layers, "colour layers", {{2, 2}, {2, 2}}},
                             {&Recipe::colour_width, "colour width", {{64, 64}, {32, 32}}},
                             {&Recipe::background_layers, nullptr, {{4, 4}, {3, 3}}},
                             {&Recipe::background_width, "background width", {{128, 64}, {64, 32}}},
                             {&Recipe::background_levels, nullptr, {{16, 16}, {6, 6}}},
                             {&Recipe::background_bits, nullptr, {{19, 19}, {16, 16}}},
                             {&Recipe::coarse_samples, nullptr, {{64, 128}, {32, 48}}},
                             {&Recipe::fine_samples, nullptr, {{8, 64}, {8, 32}}},
                             {&Recipe::rounds, nullptr, {{4, 4}, {2, 2}}},
                             {&Recipe::thinning, nullptr, {{2, 1}, {4, 1}}},
                             {&Recipe::final_samples, nullptr, {{48, 48}, {24, 24}}},
                             {&Recipe::background_samples, nullptr, {{32, 32}, {12, 12}}},
                             {&Recipe::rays, nullptr, {{1024, 1024}, {256, 256}}},
                             {&Recipe::images, nullptr, {{1, 1}, {1, 1}}},
                             {&Recipe::draws, nullptr, {{2, 2}, {4, 4}}}};

class Fitter {
public:
    Fitter(const Scene& scene, const TrainOptions& options, const Machine& machine)
        : scene_(scene),
          options_(options),
          machine_(machine),
          usual_(published(options.method, scene.kind)),
          asked_(asked_recipe(options.method, scene.kind, options.settings)),
          recipe_(asked_) {}

    Fit fit() {
        // A GPU can run the published size for as many iterations as the user names.
        const bool stays =
            wants_full_size(options_.settings) || (machine_.gpu && is_own(&Recipe::iterations) && !options_.seconds);
        int size = 0;
        std::string changes;
        while (!stays && rays_at(size) < sizes[size].least_rays) changes = scale_down(++size);
        if (size > 0) {
            notes_.push_back(formatted(
                "The published size does not suit this device and time, so it is scaled down: {}samples trained on a "
                "ray {} to {}. --full-size keeps it.",
                changes, asked_.trained_samples(), recipe_.trained_samples()));
        }
        fit_memory();
        for (const Quality quality : {Quality::draft, Quality::standard, Quality::fine})
            recipe_.budgets[static_cast<int>(quality)] = rays_for(quality);
        fit_schedule(std::max((options_.seconds ? rays_at(size) : rays_for(options_.quality)) / batch(), 1.0));
        place();
        tell_batch();
        return {recipe_, notes_};
    }

private:
    [[nodiscard]] bool is_own(auto Recipe::* field) const { return asked_.*field != usual_.*field; }

    [[nodiscard]] int batch() const {
        return options_.rays_per_batch.value_or(usual_batch(recipe_, machine_.ranks)) * options_.accumulation;
    }

    [[nodiscard]] double rays_for(Quality quality) const {
        if (is_own(&Recipe::iterations)) return asked_.iterations * batch();
        const double whole = usual_.iterations * std::min(usual_.rays * usual_.images, batch());
        return (machine_.gpu ? std::array{std::min(4e7, whole), whole, 2 * whole}
                             : std::array{2e6, 2e7, 8e7})[static_cast<int>(quality)];
    }

    // On a CPU, a size is affordable only for what it can train in a day.
    [[nodiscard]] double rays_at(int size) const {
        const double cores = machine_.ranks * (machine_.gpu ? cores_per_gpu : machine_.threads);
        const double per_second = cores / sizes[size].core_seconds_per_ray;
        if (options_.seconds) return *options_.seconds * per_second;
        constexpr double a_day = 24 * 3600;
        return std::min(rays_for(options_.quality), machine_.gpu ? HUGE_VAL : a_day * per_second);
    }

    // Returns the main changes, in words.
    std::string scale_down(int size) {
        std::string changes;
        for (const auto& [field, name, smaller] : scaled) {
            if (is_own(field)) continue;
            recipe_.*field = smaller[size - 1][recipe_.baked() ? 1 : 0];
            if (name != nullptr && recipe_.*field != asked_.*field)
                changes += formatted("{} {} to {}, ", name, asked_.*field, recipe_.*field);
        }
        recipe_.finest = std::max(recipe_.finest, recipe_.coarsest);
        recipe_.first_levels = (asked_.first_levels * recipe_.levels + asked_.levels - 1) / asked_.levels;
        if (recipe_.first_levels != asked_.first_levels)
            changes += formatted("first levels {} to {}, ", asked_.first_levels, recipe_.first_levels);
        if (!is_own(&Recipe::rays)) recipe_.rays = std::max(recipe_.rays, machine_.gpu ? 2048 : 32 * machine_.threads);
        return changes;
    }

    void fit_memory() {
        const auto bytes = [&] { return bytes_per_value * distance_grid(recipe_).entries() * recipe_.features; };
        const double wanted = bytes();
        const int bits = recipe_.table_bits;
        while (bytes() > memory_for_tables * machine_.memory && recipe_.table_bits > 14) --recipe_.table_bits;
        if (recipe_.table_bits == bits) return;
        notes_.push_back(
            formatted("The hash grid would take {:.1f} GB of the {:.1f} GB that are free, so its tables are scaled "
                      "down from 2^{} entries to 2^{}.",
                      wanted / 1e9, machine_.memory / 1e9, bits, recipe_.table_bits));
    }

    // The published stages keep their shares of the run. In a short one the early stages get more, and rates rise.
    void fit_schedule(double steps) {
        const double haste = std::clamp(std::sqrt(usual_.iterations / steps), 1.0, 10.0);
        const auto fit = [&](double Recipe::* stage, double most_share) {
            const double least = usual_.*stage / usual_.iterations;
            const double share = std::clamp(usual_.*stage / steps, least, std::max(least, most_share));
            if (!is_own(stage)) recipe_.*stage = share * recipe_.iterations;
        };
        fit(&Recipe::level_iterations, 0.5 / recipe_.levels);
        fit(&Recipe::warm_up, 0.02);
        fit(&Recipe::curvature_warm_up, 0.04);
        for (const auto stage : {&Recipe::beta_iterations, &Recipe::first_drop, &Recipe::second_drop}) fit(stage, 0);
        if (!is_own(&Recipe::rate)) recipe_.haste = haste;
        if (!is_own(&Recipe::drop_factor)) recipe_.drop_factor /= std::sqrt(haste);
        if (!is_own(&Recipe::last_beta)) recipe_.last_beta *= haste;
        recipe_.beta_power +=
            1.2 * std::log10(haste);  // a surface that is sharp before it is in place stays where it is
        if (recipe_.baked()) recipe_.anneal *= haste;
        if (haste < 1.5) return;
        notes_.push_back(
            formatted("The schedule is fitted to {} of the published {:.0f}.",
                      options_.seconds ? "the time, in place" : formatted("{:.0f} iterations, in place", steps),
                      usual_.iterations));
    }

    void place() {
        const Sphere sphere = readjusted(base_sphere(scene_), recipe_);
        recipe_.sphere = {scene_.region.region_from_world * sphere.centre, sphere.radius};
        if (recipe_.start_unit != Unit::sphere)
            recipe_.start_radius *= (recipe_.start_unit == Unit::cameras ? camera_unit(scene_) : 1) / sphere.radius;
        recipe_.start_unit = Unit::sphere;
        if (recipe_.baked() && recipe_.start_radius > 1) recipe_.start_radius = 2 - 1 / recipe_.start_radius;
    }

    void tell_batch() {
        if (options_.rays_per_batch) return;
        notes_.push_back(formatted("A batch is {} rays on each of {} device{}: {} in total.",
                                   usual_batch(recipe_, machine_.ranks) / machine_.ranks, machine_.ranks,
                                   machine_.ranks == 1 ? "" : "s", usual_batch(recipe_, machine_.ranks)));
    }

    const Scene& scene_;
    const TrainOptions& options_;
    Machine machine_;
    Recipe usual_;
    Recipe asked_;
    Recipe recipe_;
    std::vector<std::string> notes_;
};

}  // namespace

Fit fitted(const Scene& scene, const TrainOptions& options, const Machine& machine) {
    return Fitter(scene, options, machine).fit();
}

int usual_batch(const Recipe& recipe, int ranks) {
    return static_cast<int>(std::min<double>(1.0 * recipe.rays * recipe.images * ranks, most_rays_per_batch));
}

// The parser centres the cameras, turns their mean up onto z by the shortest way, and takes the largest coordinate.
double camera_unit(const Scene& scene) {
    Vec3d middle{};
    Vec3d up{};
    for (const View& view : scene.views) {
        middle += view.camera.centre() / static_cast<double>(scene.views.size());
        up -= view.camera.camera_from_world.rotation.y;
    }
    const Vec3d axis = cross(up, Vec3d{0, 0, 1});
    const Mat3d turn = rotation_about(axis * (std::atan2(length(axis), up.z) / std::max(length(axis), 1e-300)));
    double largest = 0;
    for (const View& view : scene.views) {
        const Vec3d place = turn * (view.camera.centre() - middle);
        largest = std::max({largest, std::abs(place.x), std::abs(place.y), std::abs(place.z)});
    }
    return largest;
}

}  // namespace gradina::classic

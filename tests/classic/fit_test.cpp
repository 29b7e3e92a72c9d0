#include "core/classic/fit.h"

#include <gmock/gmock.h>

#include "core/base/error.h"
#include "core/classic/phase.h"
#include "core/classic/settings.h"
#include "core/train/ball_scene.h"

namespace gradina::classic {
namespace {

using testing::Contains;
using testing::HasSubstr;

constexpr Machine four_gpus{.gpu = true, .ranks = 4, .memory = 24e9};
constexpr Machine two_cores{.threads = 2, .memory = 8e9};

Fit fit_for(const Machine& machine, const MethodSettings& settings = {}, MethodKind method = MethodKind::neuralangelo) {
    return fitted(ball_scene(8, 8), {.method = method, .settings = settings}, machine);
}

TEST(ClassicFit, ALargeGpuGetsThePublishedSizeAndSchedule) {
    const Fit fit = fit_for(four_gpus);
    EXPECT_THAT(fit.notes, Contains(HasSubstr("1024 rays on each of 4 devices: 4096 in total")));
    EXPECT_EQ(fit.recipe.table_bits, 22);
    EXPECT_EQ(fit.recipe.trained_samples(), 128);

    const Recipe alone = fit_for({.gpu = true, .memory = 24e9}).recipe;
    const auto at = [&](double iteration) { return phase_at(alone, iteration / 500'000); };
    EXPECT_EQ(at(0).levels, 4);
    EXPECT_EQ(at(30'001).levels, 5);
    EXPECT_EQ(at(85'001).levels, 16);
    EXPECT_DOUBLE_EQ(at(0).tap_distance, 1.0 / 32);
    EXPECT_NEAR(at(100'000).tap_distance, 1.0 / 2048, 1e-12);
    EXPECT_DOUBLE_EQ(at(100'000).rate, 1e-3);
    EXPECT_DOUBLE_EQ(at(450'000).rate, 1e-5);
}

TEST(ClassicFit, ScalesDownWhatDoesNotFitAndSaysSo) {
    const Fit small = fit_for(two_cores, {{"model.object.sdf.encoding.hashgrid.dict_size", "21"}});
    EXPECT_THAT(small.notes, Contains(HasSubstr("SDF width 256 to")));
    EXPECT_EQ(small.recipe.table_bits, 21) << "the user's own size stays";

    const Recipe brief = fit_for(two_cores, {{"max_iter", "5000"}}, MethodKind::bakedangelo).recipe;
    EXPECT_EQ(brief.levels, 8) << "a size is judged by the rays of its own batch";

    const Fit cramped = fit_for(two_cores, {{full_size_setting, "true"}});
    EXPECT_EQ(cramped.recipe.distance_width, 256);
    EXPECT_THAT(cramped.notes, Contains(HasSubstr("from 2^22 entries to 2^21")));
}

TEST(ClassicFit, BiasIsInTheDataParsersUnit) {
    const MethodSettings bias{{"pipeline.model.sdf_field.bias", "0.1"}};
    const Recipe recipe = fit_for(two_cores, bias, MethodKind::bakedangelo).recipe;
    EXPECT_NEAR(recipe.start_radius * recipe.sphere.radius, 0.28, 1e-9) << "the cameras' ring has a radius of 2.8";

    MethodSettings as_given = bias;
    as_given[parser_setting] = "sdfstudio-data";
    EXPECT_NEAR(fit_for(two_cores, as_given).recipe.start_radius * recipe.sphere.radius, 0.1, 1e-9);
}

TEST(ClassicFit, ReadjustMovesAndScalesTheDataSetsSphere) {
    Scene scene = ball_scene(8, 8);
    scene.region.region_from_world.translation = {-10, 0, 0};
    scene.sphere = {{10, 1, 0}, 3};
    const MethodSettings settings{{"data.readjust.center", "[0., -1, +2.5e-1]"}, {"data.readjust.scale", ".5"}};
    EXPECT_EQ(fitted(scene, {.method = MethodKind::neuralangelo, .settings = settings}, two_cores).recipe.sphere,
              (Sphere{{0, 0, 0.25}, 1.5}));
}

TEST(ClassicSettings, AreAppliedNamedOrRefused) {
    const auto effect = [](const char* name, const char* value) {
        return effect_of(MethodKind::bakedangelo, setting_name(name), value);
    };
    EXPECT_EQ(effect("pipeline.model.level-init", "8"), Effect::applied);
    EXPECT_EQ(effect("model.object.sdf.gradient.mode", "numerical"), Effect::as_built);
    EXPECT_EQ(effect("model.object.sdf.gradient.mode", "analytical"), Effect::none);
    EXPECT_EQ(effect("model.object.s_var.init_val", "1.4"), Effect::none) << "it is NeuS's";
    for (const char* value : {"", "many", "8.5", "99", "nan", "8 8", "1e999", "-"})
        EXPECT_THROW(effect("pipeline.model.level-init", value), Error) << value;
}

}  // namespace
}  // namespace gradina::classic

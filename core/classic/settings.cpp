#include "core/classic/settings.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <ranges>

#include "core/base/error.h"

namespace gradina::classic {
namespace {

// What was typed for one setting.
class Value {
public:
    Value(std::string_view name, std::string_view text) : name_(name), text_(text) {}

    [[nodiscard]] std::string word() const {
        std::string lower(text_);
        std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
        return lower;
    }

    // The place of the word among those that `words` lists, as in "a|b|c".
    [[nodiscard]] int choice(std::string_view words) const {
        for (int place = 0; const auto part : std::views::split(words, '|')) {
            if (std::ranges::equal(part, word())) return place;
            ++place;
        }
        refuse(words);
    }

    [[nodiscard]] bool flag() const { return choice("true|false|yes|no|on|off|1|0") % 2 == 0; }

    // Written with commas or spaces, in brackets or not.
    [[nodiscard]] std::vector<double> numbers(std::size_t count, double least, double most) const {
        const std::string wanted =
            formatted("{} from {} to {}", count == 1 ? "a number" : formatted("{} numbers", count), least, most);
        std::string text(text_);
        std::erase(text, '_');
        std::ranges::replace_if(text, [](char c) { return std::string_view("[](),").find(c) < 5; }, ' ');
        std::vector<double> found;
        for (const auto part : std::views::split(std::string_view(text), ' ')) {
            if (part.empty()) continue;
            double& number = found.emplace_back(NAN);
            const bool whole = std::from_chars(part.begin() + (part[0] == '+'), part.end(), number).ptr == part.end();
            if (!whole || std::isnan(number) || number < least || number > most) refuse(wanted);
        }
        if (found.size() != count) refuse(wanted);
        return found;
    }

    [[nodiscard]] double number(double least, double most) const { return numbers(1, least, most)[0]; }

    [[nodiscard]] int whole(int least, int most) const {
        const double value = number(least, most);
        if (value != std::floor(value)) refuse("a whole number");
        return static_cast<int>(value);
    }

    [[noreturn]] void refuse(std::string_view wanted) const {
        throw Error("{} takes {}, not \"{:.60}\".", name_, wanted, text_);
    }

private:
    std::string_view name_;
    std::string_view text_;
};

using Apply = void (*)(Recipe&, const Value&);

template <int Recipe::* field, int least = 1, int most = 1024>
void whole(Recipe& recipe, const Value& value) {
    recipe.*field = value.whole(least, most);
}

template <int Recipe::* field>
void flag(Recipe& recipe, const Value& value) {
    recipe.*field = value.flag() ? 1 : 0;
}

template <int Recipe::* field>
void power_of_two(Recipe& recipe, const Value& value) {
    recipe.*field = 1 << value.whole(1, 16);
}

template <double Recipe::* field>
void weight(Recipe& recipe, const Value& value) {
    recipe.*field = value.number(0, 100);
}

template <double Recipe::* field>
void positive(Recipe& recipe, const Value& value) {
    recipe.*field = value.number(1e-8, 1000);
}

template <double Recipe::* field, int least = 1>
void steps(Recipe& recipe, const Value& value) {
    recipe.*field = value.number(least, 1e10);
}

void set_features(Recipe& r, const Value& v) { r.features = 2 << v.choice("2|4|8"); }

void set_drops(Recipe& r, const Value& v) {
    const std::vector<double> drops = v.numbers(2, 0, 1e10);
    r.first_drop = drops[0];
    r.second_drop = drops[1];
}

void set_range(Recipe& r, const Value& v) {
    const std::vector<double> range = v.numbers(2, -100, 100);
    if (range[0] != -range[1] || range[1] < 1) v.refuse("a range such as [-2,2], which holds -1 to 1 and is centred");
    r.reach = range[1];
}

void set_start_radius(Recipe& r, const Value& v, Unit unit) {
    r.start_radius = v.number(1e-4, 100);
    r.start_unit = unit;
}

void set_proposals(Recipe& r, const Value& v) {
    const std::vector<double> counts = v.numbers(2, 2, 1024);
    r.coarse_samples = static_cast<int>(counts[0]);
    r.fine_samples = static_cast<int>(counts[1]);
}

void enable_background(Recipe& r, const Value& v) {
    r.background = !v.flag() ? Background::none : r.baked() ? Background::grid : Background::network;
}

void move_sphere(Recipe& r, const Value& v) {
    const std::vector<double> shift = v.numbers(3, -1e12, 1e12);
    r.readjust.centre = {shift[0], shift[1], shift[2]};
}

struct Setting {
    std::string name;
    Apply apply;
    std::optional<MethodKind> only;
};

constexpr const char* accumulation_setting = "trainer.grad_accum_iter";
constexpr MethodKind neural = MethodKind::neuralangelo;
constexpr MethodKind baked = MethodKind::bakedangelo;
using R = Recipe;

std::vector<Setting> neuralangelo_settings() {
    const std::string sdf = "model.object.sdf.";
    const std::string grid = sdf + "encoding.hashgrid.";
    return {{"max_iter", steps<&R::iterations>},
            {"seed", whole<&R::seed, 0, 1 << 30>},
            {accumulation_setting, [](R&, const Value&) {}},
            {"trainer.loss_weight.render", weight<&R::colour_weight>},
            {"trainer.loss_weight.eikonal", weight<&R::eikonal_weight>},
            {"trainer.loss_weight.curvature", weight<&R::curvature_weight>},
            {sdf + "mlp.num_layers", whole<&R::distance_layers, 1, 16>},
            {sdf + "mlp.hidden_dim", whole<&R::distance_width, 8>},
            {sdf + "mlp.out_bias", [](R& r, const Value& v) { set_start_radius(r, v, Unit::sphere); }},
            {sdf + "mlp.inside_out", flag<&R::inside_out>},
            {sdf + "encoding.levels", whole<&R::levels, 1, most_levels>},
            {sdf + "encoding.coarse2fine.init_active_level", whole<&R::first_levels, 1, most_levels>},
            {sdf + "encoding.coarse2fine.step", steps<&R::level_iterations>},
            {sdf + "gradient.taps", [](R& r, const Value& v) { r.taps = 4 + 2 * v.choice("4|6"); }},
            {grid + "min_logres", power_of_two<&R::coarsest>},
            {grid + "max_logres", power_of_two<&R::finest>},
            {grid + "dict_size", whole<&R::table_bits, 8, 24>},
            {grid + "dim", set_features},
            {grid + "range", set_range, neural},
            {"model.object.rgb.mlp.num_layers", whole<&R::colour_layers, 1, 16>},
            {"model.object.rgb.mlp.hidden_dim", whole<&R::colour_width, 8>},
            {"model.object.s_var.init_val", [](R& r, const Value& v) { r.start_sharpness = v.number(-5, 10); }, neural},
            {"model.object.s_var.anneal_end", weight<&R::anneal>, neural},
            {"model.background.enabled", enable_background},
            {"model.background.white", flag<&R::white>},
            {"model.background.mlp.num_layers", whole<&R::background_layers, 1, 16>},
            {"model.background.mlp.hidden_dim", whole<&R::background_width, 8>},
            {"model.render.rand_rays", whole<&R::rays, 16, 1 << 18>},
            {"model.render.num_samples.coarse", whole<&R::coarse_samples, 2>, neural},
            {"model.render.num_samples.fine", whole<&R::fine_samples>, neural},
            {"model.render.num_samples.background", whole<&R::background_samples, 0>, neural},
            {"model.render.num_sample_hierarchy", whole<&R::rounds, 0, 16>, neural},
            {"model.appear_embed.enabled", flag<&R::has_appearance>},
            {"model.appear_embed.dim", whole<&R::appearance>},
            {"optim.params.lr", positive<&R::rate>},
            {"optim.params.weight_decay", weight<&R::weight_decay>},
            {"optim.sched.warm_up_end", steps<&R::warm_up, 0>},
            {"optim.sched.two_steps", set_drops},
            {"optim.sched.gamma", positive<&R::drop_factor>},
            {"data.train.batch_size", whole<&R::images>},
            {"data.readjust.center", move_sphere},
            {"data.readjust.scale", [](R& r, const Value& v) { r.readjust.radius = v.number(1e-3, 1000); }}};
}

std::vector<Setting> sdfstudio_settings() {
    const std::string model = "pipeline.model.";
    const std::string field = model + "sdf_field.";
    const std::string fields = "optimizers.fields.";
    return {{"trainer.max_num_iterations", steps<&R::iterations>},
            {"machine.seed", whole<&R::seed, 0, 1 << 30>},
            {"pipeline.datamanager.train_num_rays_per_batch",
             [](R& r, const Value& v) {
                 r.rays = v.whole(16, 1 << 18);
                 r.images = 1;
             }},
            {model + "level_init", whole<&R::first_levels, 1, most_levels>},
            {model + "steps_per_level", steps<&R::level_iterations>},
            {model + "background_color", [](R& r, const Value& v) { r.white = v.choice("black|white"); }},
            {model + "background_model",
             [](R& r, const Value& v) { r.background = static_cast<Background>(v.choice("none|mlp|grid")); }},
            {model + "eikonal_loss_mult", weight<&R::eikonal_weight>},
            {model + "curvature_loss_multi", weight<&R::curvature_weight>},
            {model + "curvature_loss_warmup_steps", steps<&R::curvature_warm_up, 0>, baked},
            {model + "beta_anneal_init", positive<&R::first_beta>, baked},
            {model + "beta_anneal_end", positive<&R::last_beta>, baked},
            {model + "beta_anneal_max_num_iters", steps<&R::beta_iterations>, baked},
            {model + "num_proposal_samples_per_ray", set_proposals, baked},
            {model + "num_neus_samples_per_ray", whole<&R::final_samples, 2>, baked},
            {model + "num_samples_outside", whole<&R::background_samples, 0>, neural},
            {field + "bias", [](R& r, const Value& v) { set_start_radius(r, v, Unit::cameras); }},
            {field + "inside_outside", flag<&R::inside_out>},
            {field + "use_appearance_embedding", flag<&R::has_appearance>},
            {field + "appearance_embedding_dim", whole<&R::appearance>},
            {field + "num_layers", whole<&R::distance_layers, 1, 16>},
            {field + "hidden_dim", whole<&R::distance_width, 8>},
            {field + "num_layers_color", whole<&R::colour_layers, 1, 16>},
            {field + "hidden_dim_color", whole<&R::colour_width, 8>},
            {field + "num_levels", whole<&R::levels, 1, most_levels>},
            {field + "base_res", whole<&R::coarsest, 2, 1 << 16>},
            {field + "max_res", whole<&R::finest, 2, 1 << 16>},
            {field + "log2_hashmap_size", whole<&R::table_bits, 8, 24>},
            {field + "hash_features_per_level", set_features},
            {fields + "optimizer.lr", positive<&R::rate>},
            {fields + "optimizer.weight_decay", weight<&R::weight_decay>},
            {fields + "scheduler.warm_up_end", steps<&R::warm_up, 0>},
            {fields + "scheduler.milestones", set_drops},
            {fields + "scheduler.gamma", [](R& r, const Value& v) { r.drop_factor = 1 / v.number(1e-3, 1); }},
            {parser_setting, [](R&, const Value& v) { std::ignore = v.choice("nerfstudio-data|sdfstudio-data"); }},
            {full_size_setting, [](R&, const Value& v) { std::ignore = v.flag(); }}};
}

const Setting* find_setting(MethodKind method, std::string_view name) {
    static const std::vector<Setting> tables[] = {neuralangelo_settings(), sdfstudio_settings()};
    for (const Setting& setting : std::views::join(tables)) {
        if (setting.name == name && setting.only.value_or(method) == method) return &setting;
    }
    return nullptr;
}

// By the ends of their names, with their values in lower case.
constexpr std::pair<std::string_view, std::string_view> as_built[] = {{".sdf.mlp.activ", "softplus"},
                                                                      {".sdf.mlp.activ_params.beta", "100"},
                                                                      {".geometric_init", "true"},
                                                                      {".weight_norm", "true"},
                                                                      {".sdf.encoding.type", "hashgrid"},
                                                                      {".coarse2fine.enabled", "true"},
                                                                      {".gradient.mode", "numerical"},
                                                                      {".rgb.mlp.activ", "relu_"},
                                                                      {".rgb.mode", "idr"},
                                                                      {".encoding_view.type", "spherical"},
                                                                      {".encoding_view.levels", "3"},
                                                                      {".background.mlp.activ", "relu"},
                                                                      {".activ_density", "softplus"},
                                                                      {".background.view_dep", "true"},
                                                                      {".background.encoding.type", "fourier"},
                                                                      {".background.encoding.levels", "10"},
                                                                      {".stratified", "true"},
                                                                      {"optim.type", "adamw"},
                                                                      {".sched.type", "two_steps_with_warmup"},
                                                                      {"_config.enabled", "false"},
                                                                      {".use_grid_feature", "true"},
                                                                      {".use_numerical_gradients", "true"}};

}  // namespace

std::string setting_name(std::string_view typed) {
    std::string name(typed);
    std::ranges::replace(name, '-', '_');
    return name;
}

Effect effect_of(MethodKind method, const std::string& name, const std::string& value) {
    const Value typed(name, value);
    if (const Setting* setting = find_setting(method, name)) {
        Recipe trial;
        setting->apply(trial, typed);
        return Effect::applied;
    }
    const auto same = [&](const auto& built) { return name.ends_with(built.first) && typed.word() == built.second; };
    return std::ranges::any_of(as_built, same) ? Effect::as_built : Effect::none;
}

bool wants_full_size(const MethodSettings& settings) {
    const auto found = settings.find(full_size_setting);
    return found != settings.end() && Value(found->first, found->second).flag();
}

std::optional<int> take_accumulation(MethodSettings& settings) {
    const auto found = settings.extract(accumulation_setting);
    return found ? std::optional(Value(found.key(), found.mapped()).whole(1, most_accumulation)) : std::nullopt;
}

Recipe asked_recipe(MethodKind method, SceneKind kind, const MethodSettings& settings) {
    Recipe recipe = published(method, kind);
    for (const auto& [name, value] : settings) {
        if (const Setting* setting = find_setting(method, name)) setting->apply(recipe, {name, value});
    }
    const auto parser = settings.find(parser_setting);
    if (recipe.start_unit == Unit::cameras && parser != settings.end() && parser->second == "sdfstudio-data")
        recipe.start_unit = Unit::world;
    if (!recipe.baked() && recipe.background_samples == 0) recipe.background = Background::none;
    if (recipe.coarsest > recipe.finest)
        throw Error("The coarsest level has {} cells, and the finest only {}.", recipe.coarsest, recipe.finest);
    return recipe;
}

}  // namespace gradina::classic

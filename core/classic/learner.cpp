#include "core/classic/learner.h"

#include <algorithm>
#include <numeric>

#include "core/classic/descent.h"
#include "core/classic/inspect.h"
#include "core/math/spread.h"
#include "core/train/held_out.h"

namespace gradina::classic {
namespace {

constexpr double pixels_per_finest_cell = 2;
constexpr int parts_per_thread = 4;  // whose gradients are held at once
constexpr int steps_to_warm = 30;    // Adam has no bias correction
constexpr double backdrop_weight = 0.1;

// A CPU thread's activations should stay in its cache, and a GPU's must fit its memory.
int rays_that_fit(const Model& model) {
    const Recipe& r = model.recipe;
    const double floats_per_point = 6.0 * r.levels * r.features + 3 * r.distance_layers * r.distance_width +
                                    2.0 * r.colour_layers * r.colour_width / r.taps;
    const double points =
        model.device.is_gpu() ? std::clamp(model.device.spare_bytes() / 8 / floats_per_point, 0x1p14, 0x1p20) : 0x1p14;
    return static_cast<int>(points / (r.trained_samples() * (r.taps + 1)));
}

at::Tensor views_to_train(int count, c10::Device device) {
    std::vector<int> views = even_spread(count, count);
    for (const int view : held_out_views(count)) std::erase(views, view);
    return upload(views, device, at::kInt);
}

}  // namespace

Learner::Learner(const Scene& scene, const Rank& rank, Model model, int halvings)
    : rank_(rank),
      model_(std::move(model)),
      frame_(LatticeFrame::covering(scene.region,
                                    2 * model_.recipe.reach * model_.recipe.sphere.radius / model_.recipe.finest)),
      centre_(((model_.recipe.sphere.centre - frame_.origin()) / double{frame_.voxel}).as<float>()),
      radius_(static_cast<float>(model_.recipe.sphere.radius / frame_.voxel)),
      photos_(scene, even_spread(static_cast<int>(scene.views.size()), INT_MAX), frame_, pixels_per_finest_cell,
              model_.device.place()),
      trained_views_(views_to_train(photos_.count(), model_.device.place())),
      rays_at_a_time_(std::max(rays_that_fit(model_) >> halvings, 1)) {}

StepResult Learner::step(const StepOrder& order, GradientExchange exchange) {
    const Device& device = model_.device;
    const int rays = order.rays_per_batch * order.accumulation;
    const int ranks = rank_.collective->size();
    const auto rays_before = [&](int rank) {  // each rank gets at least one
        const double share = std::reduce(order.shares.begin(), order.shares.begin() + rank);
        return rank + static_cast<int>(std::lround(share * (rays - ranks)));
    };
    const int first = rays_before(rank_.collective->rank());
    const int own = rays_before(rank_.collective->rank() + 1) - first;
    const int turns = (own - 1) / (rays_at_a_time_ * device.threads()) + 1;
    const int parts = std::min(turns * device.threads(), own);
    const auto ray_at = [&](std::int64_t part) { return first + static_cast<int>(part * own / parts); };

    // Progress never repeats, so it serves as the step's number, whatever has become of the ranks.
    const auto bits = std::bit_cast<std::uint64_t>(order.progress);
    const auto seed = static_cast<unsigned>((bits ^ bits >> 29) * 0xbf58476d1ce4e5b9 >> 32) + 64U * model_.recipe.seed;
    const Phase phase = phase_at(model_.recipe, order.progress);
    steps_ = std::min(steps_ + 1, steps_to_warm);
    Descent descent(model_, phase, 1.0 * steps_ / steps_to_warm, *rank_.collective);
    const at::Tensor error = zeros_on(device.place(), {});
    for (int done = 0; done < parts;) {
        std::vector<Gradients> gradients(std::min(parts - done, parts_per_thread * device.threads()));
        std::vector<at::Tensor> errors(gradients.size());
        device.share_out(static_cast<int>(gradients.size()), [&](int k) {
            Part part = learn(phase, seed, ray_at(done + k), ray_at(done + k + 1) - ray_at(done + k), rays);
            gradients[k] = std::move(part.gradients);
            errors[k] = part.error;
        });
        descent.add(gradients);
        for (const at::Tensor& part : errors) error.add_(part);
        done += static_cast<int>(gradients.size());
    }
    packing_seconds_ += descent.finish(exchange);
    return {rays, own, error.item<float>() / own};
}

Learner::Part Learner::learn(const Phase& phase, unsigned seed, int first_ray, int rays, int rays_in_step) const {
    const Device& device = model_.device;
    const Recipe& recipe = model_.recipe;
    const at::Tensor sights = device.empty({rays, sizeof(Sight) / sizeof(float)});
    device.run(DrawRays{photos_.on_device(), data_of<int>(trained_views_), static_cast<int>(trained_views_.numel()),
                        frame_.extent(), centre_, radius_, recipe.draws, static_cast<unsigned>(first_ray), seed,
                        data_of<Sight>(sights)},
               rays);
    const std::vector<at::Tensor> columns = sights.split_with_sizes({3, 3, 3, 1, 1, 1}, 1);
    const at::Tensor &truth = columns[2], &usable = columns[3], &backdrop = columns[4];

    Fields fields(model_, phase);
    const Rendering seen = render(fields, {columns[0], columns[1], columns[5].flatten().to(at::kLong),
                                           device.noise(first_ray, rays, jitter_columns(recipe), seed)});
    const at::Tensor error = ((seen.colour - truth).abs() * usable).sum();
    const at::Tensor loss =
        error * recipe.colour_weight + (seen.opacity * backdrop.flatten()).sum() * backdrop_weight + seen.penalty;
    return {fields.backward(loss / rays_in_step), error.detach() / 3};
}

std::vector<at::Tensor> Learner::optimiser_state() const {
    std::vector<at::Tensor> state{upload<int>({steps_}, at::kCPU, at::kInt)};
    for (const Table& table : model_.tables)
        state.insert(state.end(), {copy_on(at::kCPU, table.mean), copy_on(at::kCPU, table.variance)});
    return state;
}

void Learner::take_optimiser_state(std::span<const at::Tensor> state) {
    steps_ = state.front().item<int>();
    for (std::size_t next = 1; const Table& table : model_.tables) {
        table.mean.copy_(state[next++]);
        table.variance.copy_(state[next++]);
    }
}

Image Learner::draw(kernels::ViewGeometry view, double progress) const {
    view.centre = (view.centre - centre_) / radius_;
    return classic::draw(model_, phase_at(model_.recipe, progress), view, rays_at_a_time_);
}

}  // namespace gradina::classic

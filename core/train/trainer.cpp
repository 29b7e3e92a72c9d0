#include "core/train/trainer.h"

#include "core/base/error.h"
#include "core/math/spread.h"
#include "core/train/background.h"
#include "core/train/held_out.h"
#include "core/train/shared_parameters.h"
#include "core/train/sources.h"
#include "core/train/stereo_start.h"

namespace gradina {

using namespace kernels;

namespace {

constexpr double rays_per_voxel = 1.25;      // that each square voxel of surface gets between two updates
constexpr float patch_degrees = 25;          // between a view and its best sources
constexpr double travel_between_plans = 10;  // in voxels; noise keeps the true distance to a small part of this

// The views with the corrections that training has learnt.
std::vector<ViewGeometry> refined_views(std::vector<ViewGeometry> views, const std::vector<float>& shared) {
    for (std::size_t k = 0; k < views.size(); ++k) {
        const auto [turn, shift] = camera_correction(shared, static_cast<int>(k));
        views[k].centre += shift.as<float>() * views[k].reach;
        views[k].camera_from_lattice = views[k].camera_from_lattice * turn.as<float>();
    }
    return views;
}

}  // namespace

Trainer::Trainer(const Scene& scene, Rank rank, Division division)
    : scene_(scene), rank_(std::move(rank)), exchange_(rank_, std::move(division)) {
    const c10::Device device = rank_.backend->device();
    const SharedParameters shared = initial_shared_parameters(static_cast<int>(scene.views.size()));
    model_.shared = upload(shared.values, device).flatten();
    shared_rates_ = upload(shared.rates, device);
    shared_decays_ = upload(shared.decays, device);
    shared_optimiser_ = Optimiser(model_.shared);
}

void Trainer::start(const LatticeFrame& frame, const Progress& progress) {
    model_.bricks = stereo_start(scene_, frame, *rank_.backend, exchange_, progress.part(0, 0.75));
    model_.backdrops = fit_background(photos_, frame, begin_level(), exchange_, progress.part(0.75, 1));
}

void Trainer::restore(const TrainedModel& model) {
    model_ = model;
    begin_level();
}

void Trainer::resume(const TrainerState& state) {
    const c10::Device device = rank_.backend->device();
    restore(state.model.copied_to(device));
    brick_optimiser_ = state.brick_optimiser.copied_to(device);
    brick_optimiser_.gradient.zero_();
    exchange_.own_rows(brick_optimiser_.gradient).copy_(exchange_.own_rows(state.brick_optimiser.gradient));
    shared_optimiser_ = state.shared_optimiser.copied_to(device);
    at_ = state.position;
}

void Trainer::change_level(const LatticeFrame& frame) {
    exchange_.share(model_.bricks.values());
    brick_optimiser_ = {};
    model_.bricks = model_.bricks.resampled(frame, *rank_.backend);
    begin_level();
}

at::Tensor Trainer::begin_level() {
    const int views = static_cast<int>(scene_.views.size());
    photos_ = {};
    photos_ = PhotoSet(scene_, even_spread(views, views), model_.bricks.frame(), training_pixels_per_voxel,
                       rank_.backend->device());
    brick_optimiser_ = Optimiser(model_.bricks.values());
    exchange_.forget_owners();
    at_ = {.seed = at_.seed};
    return plan_sweeps();
}

at::Tensor Trainer::plan_sweeps() {
    const LatticeFrame& frame = model_.bricks.frame();
    std::optional<float> ground;
    if (scene_.region.ground && !is_a_place(scene_.kind))
        ground = (*scene_.region.ground - frame.origin().z) / frame.voxel;
    at_.travel = 0;
    const std::vector<ViewGeometry> views = refined_views(photos_.views(), download<float>(model_.shared));
    const std::vector<int> left_out = held_out_views(photos_.count());
    sources_ =
        upload(choose_sources(views, left_out, frame.extent(), patch_degrees, patch_sources), rank_.backend->device());
    at::Tensor findings = survey(model_.bricks, photos_, *rank_.backend, exchange_);
    for (const int view : left_out) findings[view].fill_(-1);
    plan_ = SweepPlan(findings, photos_, model_.bricks, ground);
    if (plan_.empty()) {
        throw Error(
            "No surface was found in the region: check that it holds the subject, and that the photos overlap.");
    }
    divide();
    return findings;
}

void Trainer::divide() {
    plan_.cut(exchange_.division().cuts());
    exchange_.take_ownership(plan_.stretch(0, 1), model_.bricks.values(), brick_optimiser_);
}

double Trainer::area() const { return plan_.area() * std::pow(model_.bricks.frame().voxel, 2); }

double Trainer::sweep_rays() const { return plan_.area() * rays_per_voxel; }

StepResult Trainer::step(const StepOrder& order) {
    if (at_.cursor == 0 && exchange_.take_shares(order)) divide();
    // The rest of the sweep is cut into equal steps, as near to its due share of rays as the batch size allows.
    StepResult result{exchange_.rays(order), exchange_.own_rays(order)};
    const double from = at_.cursor;
    const double steps_left = std::round((1 - from) * sweep_rays() / result.rays);
    const double to = steps_left > 1 ? from + (1 - from) / steps_left : 1;
    StepSettings settings = settings_at({order.progress, at_.sweeps + from, order.run_rays, sweep_rays()}, scene_.kind);
    settings.loss.weight = static_cast<float>((to - from) * plan_.area() * exchange_.own_share() / result.own_rays);

    const std::vector<Section> sections = plan_.stretch(from, to);
    exchange_.begin_step(sections, order, model_.bricks.values(), brick_optimiser_, shared_optimiser_);
    const auto after = [&](double batches) { return std::lerp(from, to, batches / order.accumulation); };
    for (int batch = 0; batch < order.accumulation; ++batch)
        descend(settings, exchange_.own(plan_.stretch(after(batch), after(batch + 1)), order));
    const at::Tensor errors = errors_before();
    exchange_.finish_step(model_.bricks.values(), brick_optimiser_, shared_optimiser_);
    result.loss = floats_of(errors)[0] / std::max(floats_of(errors)[1], 1.0F);

    update(settings, exchange_.own(sections, order), result.rays);
    at_.travel += settings.distance_rate * (to - from);
    at_.cursor = to;
    if (to >= 1) end_sweep();
    return result;
}

void Trainer::descend(const StepSettings& settings, std::span<const Section> sections) {
    const Lattice lattice = model_.bricks.on_device();
    rank_.backend->descend({TrainRays{lattice,
                                      data_of<float>(model_.shared),
                                      photos_.on_device(),
                                      {quads_of(model_.backdrops)},
                                      plan_.tiles(),
                                      data_of<Source>(sources_),
                                      plan_.depths(),
                                      settings.loss,
                                      settings.patches,
                                      settings.lumps,
                                      ++at_.seed},
                            Regularise{lattice, data_of<Vec3i>(model_.bricks.positions()), settings.priors},
                            quads_of(brick_optimiser_.gradient), data_of<float>(shared_optimiser_.gradient),
                            static_cast<int>(model_.shared.numel())},
                           sections);
}

// The sum of the errors and the count of the rays travel to the host unawaited, so they are read a step late.
at::Tensor Trainer::errors_before() {
    const at::Tensor now = shared_optimiser_.gradient.narrow(0, offset::loss, 2).to(at::kCPU, at::kFloat, true, true);
    if (errors_.defined()) return std::exchange(errors_, now);
    rank_.backend->wait();
    return errors_ = now;
}

void Trainer::update(const StepSettings& settings, std::span<const Section> sections, int rays) {
    rank_.backend->update({brick_optimiser_.on_device(model_.bricks.values(), 0.7F, 0.97F), settings.distance_rate,
                           settings.albedo_rate, settings.probe_rate},
                          sections);

    // The square-root rule for Adam (Malladi et al. 2022), which holds up to a few times the default batch.
    const float batches = std::min(static_cast<float>(rays) / default_rays_per_batch, 8.0F);
    const float rate = std::sqrt(batches);
    rank_.backend->run(
        UpdateShared{shared_optimiser_.on_device(model_.shared, std::pow(0.9F, batches), std::pow(0.995F, batches)),
                     data_of<float>(shared_rates_), data_of<float>(shared_decays_), rate * settings.shared_rate,
                     rate * settings.camera_rate},
        1, static_cast<int>(model_.shared.numel()));
}

void Trainer::end_sweep() {
    at_.cursor = 0;
    ++at_.sweeps;
    exchange_.end_sweep(brick_optimiser_);
    if (at_.travel > travel_between_plans) follow_surface();
}

void Trainer::follow_surface() {
    exchange_.share(model_.bricks.values());
    brick_optimiser_.gradient.slice(0, 0, first_stored_slot).zero_();
    const at::Tensor old_slots = model_.bricks.follow_surface();
    brick_optimiser_.take_rows(old_slots);
    exchange_.reorder(old_slots);
    plan_sweeps();
}

}  // namespace gradina

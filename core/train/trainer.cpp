#include "core/train/trainer.h"

#include "core/base/error.h"
#include "core/base/stopwatch.h"
#include "core/train/background.h"
#include "core/train/held_out.h"
#include "core/train/shared_parameters.h"
#include "core/train/sources.h"
#include "core/train/stereo_start.h"

namespace gradina {

using namespace kernels;

namespace {

constexpr double pixels_per_voxel = 2.5;
constexpr double rays_per_voxel = 1.25;      // that each square voxel of surface gets between two updates
constexpr float patch_degrees = 18;          // between a view and its best sources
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

Trainer::Trainer(const Scene& scene, Rank rank, int sections)
    : scene_(scene), rank_(std::move(rank)), sections_(sections) {
    const c10::Device device = rank_.backend->device();
    const SharedParameters shared = initial_shared_parameters(static_cast<int>(scene.views.size()));
    model_.shared = upload(shared.values, device).flatten();
    shared_rates_ = upload(shared.rates, device);
    shared_decays_ = upload(shared.decays, device);
    shared_optimiser_ = Optimiser(model_.shared);
}

void Trainer::start(const LatticeFrame& frame, const Progress& progress) {
    model_.bricks = stereo_start(scene_, frame, rank_, progress.part(0, 0.75));
    model_.backdrops = fit_background(photos_, frame, begin_level(), progress.part(0.75, 1));
    rank_.collective->broadcast(floats_of(model_.backdrops), 0);
}

void Trainer::restore(const TrainedModel& model) {
    model_ = model;
    begin_level();
}

void Trainer::change_level(const LatticeFrame& frame) {
    share_bricks();
    brick_optimiser_ = {};
    model_.bricks = model_.bricks.resampled(frame, *rank_.backend);
    begin_level();
}

at::Tensor Trainer::begin_level() {
    const int views = static_cast<int>(scene_.views.size());
    photos_ = {};
    photos_ =
        PhotoSet(scene_, spread_views(views, views), model_.bricks.frame(), pixels_per_voxel, rank_.backend->device());
    brick_optimiser_ = Optimiser(model_.bricks.values());
    sweeps_ = 0;
    cursor_ = 0;
    return plan_sweeps();
}

at::Tensor Trainer::plan_sweeps() {
    const LatticeFrame& frame = model_.bricks.frame();
    std::optional<float> ground;
    if (scene_.region.ground && scene_.kind != SceneKind::indoor && scene_.kind != SceneKind::outdoor)
        ground = (*scene_.region.ground - frame.origin().z) / frame.voxel;
    travel_ = 0;
    const std::vector<ViewGeometry> views = refined_views(photos_.views(), download<float>(model_.shared));
    const std::vector<int> left_out = held_out_views(photos_.count());
    sources_ = upload(choose_sources(views, left_out, frame.extent(), patch_degrees), rank_.backend->device());
    at::Tensor findings = survey(model_.bricks, photos_, *rank_.backend);
    for (const int view : left_out) findings[view].fill_(-1);
    plan_ = SweepPlan(findings, photos_, model_.bricks, ground, sections_ * rank_.collective->size());
    if (plan_.empty()) {
        throw Error(
            "No surface was found in the region: check that it holds the subject, and that the photos overlap.");
    }
    return findings;
}

double Trainer::area() const { return plan_.area() * std::pow(model_.bricks.frame().voxel, 2); }

StepResult Trainer::step(double progress, int rays_per_batch) {
    // The rest of the sweep is cut into equal steps, as near to its due share of rays as the batch size allows.
    const int draws = std::max(1, rays_per_batch / (bundle * plan_.sections()));
    result_ = {draws * bundle * plan_.sections()};
    const double steps_left = std::round((1 - cursor_) * plan_.area() * rays_per_voxel / result_.rays);
    const double next = steps_left > 1 ? cursor_ + (1 - cursor_) / steps_left : 1;
    const std::vector<Section> all_sections = plan_.stretch(cursor_, next, draws);
    const auto sections =
        std::span(all_sections).subspan(std::size_t{1} * sections_ * rank_.collective->rank(), sections_);

    StepSettings settings = settings_at(progress, sweeps_ + cursor_);
    settings.loss.weight = static_cast<float>((next - cursor_) * plan_.area() / result_.rays);
    const Lattice lattice = model_.bricks.on_device();
    rank_.backend->descend({TrainRays{lattice,
                                      data_of<float>(model_.shared),
                                      photos_.on_device(),
                                      {quads_of(model_.backdrops)},
                                      plan_.tiles(),
                                      data_of<Source>(sources_),
                                      settings.loss,
                                      settings.patches,
                                      settings.lumps,
                                      ++seed_},
                            Regularise{lattice, data_of<Vec3i>(model_.bricks.positions()), settings.priors},
                            quads_of(brick_optimiser_.gradient), data_of<float>(shared_optimiser_.gradient),
                            static_cast<int>(model_.shared.numel())},
                           sections);
    update(settings, sections, result_.rays);
    travel_ += settings.distance_rate * (next - cursor_);
    cursor_ = next;
    if (cursor_ >= 1) end_sweep();
    return result_;
}

void Trainer::update(const StepSettings& settings, std::span<const Section> sections, int rays) {
    rank_.backend->update({brick_optimiser_.on_device(model_.bricks.values(), 0.7F, 0.97F), settings.distance_rate,
                           settings.albedo_rate, settings.probe_rate},
                          sections);
    const Stopwatch exchange;
    Collective& ranks = *rank_.collective;
    ranks.all_reduce(floats_of(shared_optimiser_.gradient));
    const std::vector<float> loss = download<float>(shared_optimiser_.gradient.narrow(0, offset::loss, 2));
    result_.all_reduce_seconds += exchange.seconds();
    result_.bytes_sent += 2.0 * (ranks.size() - 1) / ranks.size() * static_cast<double>(model_.shared.nbytes());
    result_.loss = loss[0] / std::max(loss[1], 1.0F);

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
    cursor_ = 0;
    ++sweeps_;
    const Stopwatch exchange;
    Collective& ranks = *rank_.collective;
    for (int owner = 0; owner < ranks.size(); ++owner) {
        const at::Tensor gradient = rows_of_rank(brick_optimiser_.gradient, owner);
        ranks.reduce(floats_of(gradient), owner);
        if (owner == ranks.rank()) continue;
        gradient.zero_();
        result_.bytes_sent += static_cast<double>(gradient.nbytes());
    }
    share_bricks();
    result_.all_reduce_seconds += exchange.seconds();
    if (travel_ > travel_between_plans) follow_surface();
}

void Trainer::share_bricks() {
    Collective& ranks = *rank_.collective;
    for (int owner = 0; owner < ranks.size(); ++owner) {
        const at::Tensor values = rows_of_rank(model_.bricks.values(), owner);
        ranks.broadcast(floats_of(values), owner);
        if (owner != ranks.rank()) result_.bytes_sent += static_cast<double>(values.nbytes());
    }
}

void Trainer::follow_surface() {
    for (int owner = 0; owner < rank_.collective->size(); ++owner) {
        for (const at::Tensor& state : {brick_optimiser_.gradient, brick_optimiser_.mean, brick_optimiser_.variance}) {
            rank_.collective->broadcast(floats_of(rows_of_rank(state, owner)), owner);
        }
    }
    brick_optimiser_.gradient.slice(0, 0, first_stored_slot).zero_();
    brick_optimiser_.take_rows(model_.bricks.follow_surface());
    plan_sweeps();
    for (int owner = 0; owner < rank_.collective->size(); ++owner) {
        if (owner != rank_.collective->rank()) rows_of_rank(brick_optimiser_.gradient, owner).zero_();
    }
}

at::Tensor Trainer::rows_of_rank(const at::Tensor& per_slot, int rank) const {
    const std::vector<Section> sections = plan_.stretch(0, 1, 0);
    return per_slot.slice(0, sections[rank * sections_].first_owned, sections[(rank + 1) * sections_ - 1].end_owned);
}

}  // namespace gradina

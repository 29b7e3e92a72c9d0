#include "core/train/training.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/stopwatch.h"
#include "core/train/governor.h"
#include "core/train/held_out.h"
#include "core/train/shared_parameters.h"

namespace gradina {
namespace {

constexpr double shortest_pause = 0.5;  // in seconds between steps; less than this is time lost to the host

}  // namespace

struct Training::State {
    const Scene& scene;
    double first_voxel = coarsest_voxel(scene);
    TrainOptions options;
    Crew crew;
    Governor governor{crew};
    Course course;
    double sitting_rays = 0;  // since this object was made: earlier sittings may have had other devices
    double sitting_seconds = 0;
    Stopwatch since_step;

    State(const Scene& trained, const TrainOptions& asked, const OpenRanks& ranks)
        : scene(trained), options(asked), crew(trained, ranks) {}

    // Adds the order's times to the iteration's. If a rank is lost on the way, only the others' last try counts.
    std::vector<Report> run_timed(const Order& order, Iteration& iteration) {
        const Stopwatch watch;
        const int generation = crew.generation();
        std::vector<Report> reports = crew.run(order);
        const std::vector<RankTimes> times = times_of(reports, watch.seconds());
        iteration.ranks.resize(times.size());
        for (std::size_t rank = 0; rank < times.size(); ++rank) iteration.ranks[rank].add(times[rank]);
        iteration.upkeep = iteration.upkeep || reports.front().upkeep || generation != crew.generation();
        return reports;
    }

    // With a deadline, the budget is what the measured speed allows in the time that is left.
    void fit_budget() {
        const TrainTotals& totals = course.totals;
        if (options.seconds && sitting_rays > 0) {
            const double rays_left = std::max(*options.seconds - totals.seconds, 1e-3) * sitting_rays / sitting_seconds;
            course.budget = budget_for(rays_left / (1 - totals.progress), scene, course.area);
        } else if (!options.seconds || course.budget.rays == 0) {
            course.budget = budget_for(options.quality, scene, course.area);
        }
    }

    // Progress falls back, within its level, to the share of a larger budget that has been spent.
    void change_budget() {
        TrainTotals& totals = course.totals;
        const double larger = options.seconds
                                  ? *options.seconds / (totals.seconds + 1) * totals.progress
                                  : budget_for(options.quality, scene, course.area).rays / course.budget.rays;
        if (larger > 1.01)
            totals.progress = std::max(level_start(static_cast<int>(course.level)), totals.progress / larger);
        if (totals.progress < 1) fit_budget();
    }

    [[nodiscard]] bool needs_finer_lattice() const {
        const int level = level_at(course.totals.progress);
        return level > course.level ||
               voxel_at(level, first_voxel, course.budget.finest_voxel) < 0.8 * model().bricks.frame().voxel;
    }

    void enter_level(int level, Iteration& iteration) {
        course.level = level;
        course.area = crew.first().area();
        fit_budget();
        const LatticeFrame frame =
            LatticeFrame::covering(scene.region, voxel_at(level, first_voxel, course.budget.finest_voxel));
        run_timed({Task::change_level, frame}, iteration);
        governor.start_afresh();
    }

    void count(const Iteration& iteration) {
        TrainTotals& totals = course.totals;
        const double share = options.seconds ? (1 - totals.progress) * iteration.seconds /
                                                   std::max(*options.seconds - totals.seconds, iteration.seconds)
                                             : iteration.rays / course.budget.rays;
        totals.progress = totals.progress + share > 1 - 1e-9 ? 1 : totals.progress + share;
        totals.seconds += iteration.seconds;
        totals.rays += iteration.rays;
        totals.bytes_sent += crew.take_bytes_sent();
        ++totals.iterations;
        sitting_rays += iteration.rays;
        sitting_seconds += iteration.seconds;
    }

    [[nodiscard]] const TrainedModel& model() const { return crew.first().model(); }
    [[nodiscard]] Backend& backend() const { return *crew.first().rank().backend; }
    [[nodiscard]] kernels::LossSettings look() const { return settings_at(course.totals.progress, 0).loss; }
    [[nodiscard]] kernels::ViewGeometry geometry(const Camera& camera) const {
        return view_geometry(camera, 1, model().bricks.frame(), scene.kind);
    }
};

Training::Training(const Scene& scene, const TrainOptions& options, const OpenRanks& open_ranks) {
    if (scene.views.size() < 3) throw Error("Training needs at least 3 views, and there are {}.", scene.views.size());
    state_ = std::make_unique<State>(scene, options, open_ranks);
    set_batch(options.rays_per_batch, options.accumulation);
}

Training::~Training() = default;

void Training::start(const Progress& progress) {
    State& s = *state_;
    const Stopwatch watch;
    const LatticeFrame frame = LatticeFrame::covering(s.scene.region, s.first_voxel);
    s.crew.run({Task::start, frame}, progress);
    s.course = {.totals = {.seconds = watch.seconds()}, .area = s.crew.first().area()};
    s.fit_budget();
}

void Training::restore(const std::filesystem::path& checkpoint) {
    State& s = *state_;
    const Checkpoint loaded = load_checkpoint(checkpoint, s.scene, at::kCPU);
    s.crew.run({.task = Task::restore,
                .checkpoint = std::filesystem::absolute(checkpoint),
                .state = std::make_shared<TrainerState>(loaded.model)});
    s.course = loaded.course;
    s.change_budget();
}

Iteration Training::step() {
    State& s = *state_;
    const double gap = s.sitting_rays > 0 ? s.since_step.seconds() : 0;
    const Stopwatch watch;
    const double progress = s.course.totals.progress;
    Iteration iteration;
    if (s.needs_finer_lattice()) s.enter_level(level_at(progress), iteration);
    for (const Report& report : s.run_timed({.task = Task::step, .step = s.governor.order_for(progress)}, iteration)) {
        iteration.rays = report.step.rays;
        iteration.loss += report.step.loss * report.step.own_rays / report.step.rays;
    }
    for (RankTimes& rank : iteration.ranks) rank.host += gap < shortest_pause ? gap : 0;
    iteration.seconds = watch.seconds();
    s.since_step.lap();
    s.count(iteration);
    s.governor.observe(iteration);
    return iteration;
}

bool Training::finished() const { return totals().progress >= 1; }

const TrainTotals& Training::totals() const { return state_->course.totals; }

void Training::set_batch(std::optional<int> rays, int accumulation) {
    if (rays) rays = std::clamp(*rays, least_rays_per_batch, most_rays_per_batch);
    state_->governor.set_batch(rays, std::clamp(accumulation, 1, most_accumulation));
}

void Training::set_devices(const OpenRanks& open_ranks) {
    state_->crew.change_devices(open_ranks);
    state_->sitting_rays = state_->sitting_seconds = 0;
}

Performance Training::performance() const { return state_->governor.performance(); }

std::vector<Event> Training::take_events() { return state_->governor.take_events(); }

void Training::set_budget(Quality quality, std::optional<double> seconds) {
    state_->options.quality = quality;
    state_->options.seconds = seconds;
    state_->change_budget();
}

void Training::save(const std::filesystem::path& checkpoint) const {
    state_->crew.run({Task::collect});
    save_checkpoint(checkpoint, {state_->course, state_->model()});
}

SurfaceField Training::surface() const {
    State& s = *state_;
    s.crew.run({Task::collect});
    return s.model().surface(s.geometry(in_region_frame(s.scene.views.front().camera, s.scene.region)), s.look(),
                             s.backend());
}

std::vector<Camera> Training::cameras() const {
    return refined_cameras(state_->scene, download<float>(state_->model().shared));
}

Image Training::render(const Camera& camera) const {
    return state_->model().render(state_->geometry(camera), state_->look(), state_->backend());
}

std::optional<double> Training::held_out_psnr() const {
    const Trainer& trainer = state_->crew.first();
    return gradina::held_out_psnr(trainer.model(), trainer.photos(), state_->look(), state_->backend());
}

std::string Training::devices() const {
    const int ranks = state_->crew.size();
    return ranks == 1 ? state_->backend().name() : formatted("{} ranks, each {}", ranks, state_->backend().name());
}

}  // namespace gradina

#include "core/train/training.h"

#include <algorithm>
#include <mutex>

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/stopwatch.h"
#include "core/base/thread_pool.h"
#include "core/train/held_out.h"
#include "core/train/shared_parameters.h"
#include "core/train/trainer.h"

namespace gradina {

struct Training::State {
    const Scene& scene;
    TrainOptions options;
    std::vector<Trainer> trainers;
    ThreadPool threads;
    Course course;
    double sitting_rays = 0;  // since this object was made: earlier sittings may have had other devices
    double sitting_seconds = 0;

    State(const Scene& trained, const TrainOptions& asked, std::vector<Rank> ranks)
        : scene(trained), options(asked), threads(static_cast<int>(ranks.size())) {
        const Division division = Division::equal(ranks.front().backend->sections(), threads.size());
        trainers.reserve(ranks.size());
        for (Rank& rank : ranks) trainers.emplace_back(scene, std::move(rank), division);
    }

    // A rank that throws takes the others out of their exchanges with it; its own error is the one to report.
    void on_each_rank(const std::function<void(Trainer&, int rank)>& work) {
        std::mutex mutex;
        std::exception_ptr first_failure;
        threads.for_each(threads.size(), [&](int rank, int /*worker*/) {
            try {
                work(trainers[rank], rank);
            } catch (...) {
                if (const std::scoped_lock lock(mutex); !first_failure) first_failure = std::current_exception();
                trainers[rank].rank().collective->abort();
            }
        });
        if (first_failure) std::rethrow_exception(first_failure);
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
               voxel_at(level, coarsest_voxel(scene), course.budget.finest_voxel) < 0.8 * model().bricks.frame().voxel;
    }

    void enter_level(int level) {
        course.level = level;
        course.area = trainers.front().area();
        fit_budget();
        const LatticeFrame frame =
            LatticeFrame::covering(scene.region, voxel_at(level, coarsest_voxel(scene), course.budget.finest_voxel));
        on_each_rank([&](Trainer& trainer, int /*rank*/) { trainer.change_level(frame); });
    }

    void count(const Iteration& iteration) {
        TrainTotals& totals = course.totals;
        const double share = options.seconds ? (1 - totals.progress) * iteration.seconds /
                                                   std::max(*options.seconds - totals.seconds, iteration.seconds)
                                             : iteration.rays / course.budget.rays;
        totals.progress = totals.progress + share > 1 - 1e-9 ? 1 : totals.progress + share;
        totals.seconds += iteration.seconds;
        totals.rays += iteration.rays;
        totals.bytes_sent += iteration.bytes_sent;
        ++totals.iterations;
        sitting_rays += iteration.rays;
        sitting_seconds += iteration.seconds;
    }

    [[nodiscard]] const TrainedModel& model() const { return trainers.front().model(); }
    [[nodiscard]] Backend& backend() const { return *trainers.front().rank().backend; }
    [[nodiscard]] kernels::LossSettings look() const { return settings_at(course.totals.progress, 0).loss; }
    [[nodiscard]] kernels::ViewGeometry geometry(const Camera& camera) const {
        return view_geometry(camera, 1, model().bricks.frame(), scene.kind);
    }
};

Training::Training(const Scene& scene, const TrainOptions& options, const OpenRanks& open_ranks) {
    if (scene.views.size() < 3) throw Error("Training needs at least 3 views, and there are {}.", scene.views.size());
    state_ = std::make_unique<State>(scene, options, open_ranks());
    set_rays_per_batch(options.rays_per_batch);
}

Training::~Training() = default;

void Training::start(const Progress& progress) {
    State& s = *state_;
    const Stopwatch watch;
    const LatticeFrame frame = LatticeFrame::covering(s.scene.region, coarsest_voxel(s.scene));
    s.on_each_rank([&](Trainer& trainer, int rank) { trainer.start(frame, rank == 0 ? progress : Progress()); });
    s.course = {.totals = {.seconds = watch.seconds()}, .area = s.trainers.front().area()};
    s.fit_budget();
}

void Training::restore(const std::filesystem::path& checkpoint) {
    State& s = *state_;
    std::vector<Checkpoint> loaded;
    loaded.reserve(s.trainers.size());
    for (const Trainer& trainer : s.trainers)
        loaded.push_back(load_checkpoint(checkpoint, s.scene, trainer.rank().backend->device()));
    s.on_each_rank([&](Trainer& trainer, int rank) { trainer.restore(loaded[rank].model); });
    s.course = loaded.front().course;
    s.change_budget();
}

Iteration Training::step() {
    State& s = *state_;
    const Stopwatch watch;
    const double progress = s.course.totals.progress;
    if (s.needs_finer_lattice()) s.enter_level(level_at(progress));
    std::vector<StepResult> results(s.trainers.size());
    s.on_each_rank([&](Trainer& trainer, int rank) {
        results[rank] = trainer.step({progress, s.options.rays_per_batch, 1, trainer.exchange().division().shares});
    });
    Iteration iteration{.seconds = watch.seconds(), .rays = results.front().rays, .loss = results.front().loss};
    for (Trainer& trainer : s.trainers) {
        const RankClock clock = trainer.exchange().take_clock();
        iteration.all_reduce_seconds +=
            (clock.in_steps.seconds + clock.otherwise.seconds) / static_cast<double>(results.size());
        iteration.bytes_sent +=
            (clock.in_steps.bytes_sent + clock.otherwise.bytes_sent) / static_cast<double>(results.size());
    }
    s.count(iteration);
    return iteration;
}

bool Training::finished() const { return totals().progress >= 1; }

const TrainTotals& Training::totals() const { return state_->course.totals; }

void Training::set_rays_per_batch(int rays) {
    state_->options.rays_per_batch = std::clamp(rays, least_rays_per_batch, most_rays_per_batch);
}

void Training::set_budget(Quality quality, std::optional<double> seconds) {
    state_->options.quality = quality;
    state_->options.seconds = seconds;
    state_->change_budget();
}

void Training::save(const std::filesystem::path& checkpoint) const {
    state_->on_each_rank(
        [](Trainer& trainer, int /*rank*/) { trainer.exchange().collect(trainer.model().bricks.values()); });
    save_checkpoint(checkpoint, {state_->course, state_->model()});
}

SurfaceField Training::surface() const {
    State& s = *state_;
    s.on_each_rank([](Trainer& trainer, int /*rank*/) { trainer.exchange().collect(trainer.model().bricks.values()); });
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
    const Trainer& trainer = state_->trainers.front();
    return gradina::held_out_psnr(trainer.model(), trainer.photos(), state_->look(), state_->backend());
}

std::string Training::devices() const {
    const std::size_t ranks = state_->trainers.size();
    return ranks == 1 ? state_->backend().name() : formatted("{} ranks, each {}", ranks, state_->backend().name());
}

}  // namespace gradina

#include "core/train/training.h"

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/stopwatch.h"
#include "core/train/governor.h"

namespace gradina {
namespace {

constexpr double shortest_pause = 0.5;  // in seconds between steps; less than this is time lost to the host

}  // namespace

struct Training::State {
    TrainOptions options;
    Crew crew;
    Governor governor{crew};
    Course course;
    double sitting_rays = 0;  // since this object was made: earlier sittings may have had other devices
    double sitting_seconds = 0;
    Stopwatch since_step;
    float last_loss = 0;     // stands in for one that is not a number
    double least_voxel = 0;  // that memory has been found to allow
    std::vector<Event> events;

    State(const Scene& scene, TrainOptions asked, const OpenRanks& ranks, MakeMethod make_method)
        : options(std::move(asked)),
          crew(scene, ranks, options.method, make_method, std::bind_front(&State::lighten, this)) {}

    [[nodiscard]] const Method& method() const { return crew.first(); }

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
            course.budget = method().budget(rays_left / (1 - totals.progress), course.area);
        } else if (!options.seconds || course.budget.rays == 0) {
            course.budget = method().budget(options.quality, course.area);
        }
        fit_memory();
    }

    void fit_memory() {
        const double bytes = crew.spare_bytes();
        if (const double fitting = method().least_voxel(course.area, bytes); fitting > course.budget.finest_voxel) {
            if (least_voxel == 0)
                events.push_back(
                    {"", formatted("Only {:.1f} GB of memory is free, so the surface gets less detail.", bytes / 1e9)});
            least_voxel = std::max(least_voxel, fitting);
        }
        course.budget.finest_voxel = std::max(course.budget.finest_voxel, least_voxel);
    }

    std::optional<Order> lighten(const Order* refused) {
        std::optional<Order> order = method().lightened(refused, course);
        if (!order) return order;
        least_voxel = course.budget.finest_voxel;
        events.push_back({"Out of memory", formatted("A device ran out of memory, so training goes on with {}.",
                                                     least_voxel > 0 ? "less detail" : "fewer rays at a time")});
        return order;
    }

    // Progress falls back, within its level, to the share of a larger budget that has been spent.
    void change_budget() {
        TrainTotals& totals = course.totals;
        const double larger = options.seconds ? *options.seconds / (totals.seconds + 1) * totals.progress
                                              : method().budget(options.quality, course.area).rays / course.budget.rays;
        if (larger > 1.01) totals.progress = std::max(method().least_progress(course), totals.progress / larger);
        if (totals.progress < 1) fit_budget();
    }

    void follow_levels(Iteration& iteration) {
        if (!method().enter_level(course)) return;
        fit_budget();
        run_timed(method().level_order(course), iteration);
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
};

Training::Training(const Scene& scene, const TrainOptions& options, const OpenRanks& open_ranks,
                   MakeMethod make_method) {
    if (scene.views.size() < 3) throw Error("Training needs at least 3 views, and there are {}.", scene.views.size());
    state_ = std::make_unique<State>(scene, options, open_ranks, make_method);
    set_batch(options.rays_per_batch, options.accumulation);
    set_exchange(options.exchange);
}

Training::~Training() = default;

void Training::start(const Progress& progress) {
    State& s = *state_;
    const Stopwatch watch;
    const double bytes = s.crew.spare_bytes();  // may change the ranks
    s.crew.run(s.method().opening(s.options, bytes, progress), progress);
    s.course = {.totals = {.seconds = watch.seconds()}, .area = s.method().area()};
    s.fit_budget();
}

void Training::restore(const std::filesystem::path& file, bool ended) {
    State& s = *state_;
    auto [course, order] = s.method().reopening(file);
    order.checkpoint = std::filesystem::absolute(file);
    s.course = course;
    s.crew.run(order);
    if (!ended || !finished()) s.change_budget();
}

Iteration Training::step() {
    State& s = *state_;
    const double gap = s.sitting_rays > 0 ? s.since_step.seconds() : 0;
    const Stopwatch watch;
    Iteration iteration;
    s.follow_levels(iteration);
    const Order order = s.governor.order_for(s.course.totals.progress, s.course.budget.rays);
    for (const Report& report : s.run_timed(order, iteration)) {
        iteration.rays = report.step.rays;
        iteration.loss += report.step.loss * report.step.own_rays / report.step.rays;
    }
    iteration.loss = s.last_loss = std::isfinite(iteration.loss) ? iteration.loss : s.last_loss;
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
    if (rays) rays = std::clamp(*rays, least_rays_per_batch(state_->options.method), most_rays_per_batch);
    state_->governor.set_batch(rays, std::clamp(accumulation, 1, most_accumulation));
}

void Training::set_devices(const OpenRanks& open_ranks) {
    state_->crew.change_devices(open_ranks);
    state_->sitting_rays = state_->sitting_seconds = 0;
}

void Training::set_exchange(GradientExchange exchange) { state_->governor.set_exchange(exchange); }

Performance Training::performance() const { return state_->governor.performance(); }

std::vector<Event> Training::take_events() {
    std::vector<Event> events = std::exchange(state_->events, {});
    std::ranges::move(state_->governor.take_events(), std::back_inserter(events));
    return events;
}

void Training::set_budget(Quality quality, std::optional<double> seconds) {
    state_->options.quality = quality;
    state_->options.seconds = seconds;
    state_->change_budget();
}

CheckpointWriter Training::checkpoint() const {
    state_->crew.run({Task::collect});
    return state_->method().checkpoint(state_->course);
}

SurfaceField Training::surface(const SurfaceDetail& detail) const {
    state_->crew.run({Task::collect});
    return state_->method().surface(totals().progress, detail);
}

std::vector<Camera> Training::cameras() const { return state_->method().cameras(); }

Image Training::render(const Camera& camera) const { return state_->method().render(camera, totals().progress); }

std::optional<double> Training::held_out_psnr() const { return state_->method().held_out_psnr(totals().progress); }

std::string Training::devices() const {
    const int ranks = state_->crew.size();
    const std::string name = state_->method().rank().backend->name();
    return ranks == 1 ? name : formatted("{} ranks, each {}", ranks, name);
}

}  // namespace gradina

#include "core/train/governor.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/base/format.h"
#include "core/train/advisor.h"

namespace gradina {
namespace {

constexpr int steps_per_review = 24;
constexpr double seconds_per_review = 0.4;
constexpr double seconds_per_balance = 1;
constexpr double seconds_per_reading = 0.25;
constexpr double share_worth_moving = 0.08;  // of a rank's own: moving bricks costs a few steps
constexpr double least_share = 0.1;          // of an equal one, so that the rank's speed stays known
constexpr double least_border_bytes_per_ray = 20;
constexpr int first_rays_per_gpu = 1 << 15;
constexpr int most_automatic_rays = 1 << 18;

}  // namespace

void Governor::set_batch(std::optional<int> rays, int accumulation) {
    if (rays == asked_rays_ && accumulation == order_.accumulation) return;
    asked_rays_ = rays;
    order_.rays_per_batch = rays.value_or(default_rays_per_batch);
    order_.accumulation = accumulation;
    recent_ = {};
    tuner_.forget();
}

void Governor::set_exchange(GradientExchange exchange) {
    if (std::exchange(exchange_, exchange) != exchange) recent_ = {};
}

void Governor::start_afresh() {
    recent_ = {};
    compute_by_rays_.clear();
    tuner_.forget();
}

Order Governor::order_for(double progress, double run_rays) {
    follow_crew();
    order_.progress = progress;
    order_.run_rays = run_rays;
    if (const BatchRange batches = crew_.first().batches(); batches.fixed)
        order_.rays_per_batch = asked_rays_.value_or(batches.least);
    return {.task = Task::step, .step = order_, .exchange = exchange_};
}

// After a change of ranks that was not Auto's own.
void Governor::follow_crew() {
    if (std::exchange(generation_, crew_.generation()) == crew_.generation()) return;
    start_afresh();
    by_ranks_ = {};
    advice_ = {};
    readings_.clear();
    order_.shares = crew_.first().shares();
    order_.border_bytes_per_ray = most_border_bytes_per_ray;
    const int first_rays = on_gpus() ? first_rays_per_gpu * static_cast<int>(std::bit_floor(0U + crew_.size())) : 0;
    order_.rays_per_batch = std::clamp(first_rays, range().least.rays_per_batch, range().most.rays_per_batch);
}

void Governor::observe(const Iteration& iteration) {
    if (generation_ != crew_.generation()) return;
    recent_.add(iteration);
    by_ranks_.add(iteration);
    if (readings_.empty() || since_reading_.seconds() > seconds_per_reading) {
        since_reading_.lap();
        readings_.clear();
        for (const Report& report : crew_.run({Task::read})) readings_.push_back(report.reading);
        if (generation_ != crew_.generation()) return;
    }
    if (by_ranks_.steps >= steps_per_review && by_ranks_.seconds > seconds_per_balance) balance();
    if (recent_.steps >= steps_per_review && recent_.seconds > seconds_per_review) review();
}

void Governor::balance() {
    std::vector<double> shares = std::exchange(by_ranks_, {}).speeds();
    const double least = least_share * std::reduce(shares.begin(), shares.end()) / crew_.size();
    for (double& share : shares) share = std::max(share, least);
    const double sum = std::reduce(shares.begin(), shares.end());
    for (double& share : shares) share /= sum;
    if (!std::ranges::equal(shares, order_.shares,
                            [](double due, double has) { return std::abs(due / has - 1) < share_worth_moving; }))
        order_.shares = shares;
}

void Governor::review() {
    const RankTimes mean = mean_of(recent_.ranks);
    const double batches = recent_.steps * order_.accumulation;
    compute_by_rays_[std::exp2(std::round(std::log2(mean.rays / batches)))] = mean.compute / batches;
    // On the CPU nothing is launched, and a difference between batches is the machine's drift.
    const double launch = on_gpus() ? launch_seconds(compute_by_rays_) * order_.accumulation : 0;
    const CostModel model = CostModel::fitted(recent_, crew_.links(), launch);

    std::vector<std::string> names;
    for (const DeviceStatus& status : crew_.statuses()) names.push_back(status.name);
    advice_ = advise(recent_, model, names);
    order_.border_bytes_per_ray = std::clamp(0.75 * crew_.links().slowest(crew_.size()) * mean.compute / mean.rays,
                                             least_border_bytes_per_ray, most_border_bytes_per_ray);
    if (!crew_.first().batches().fixed) {
        tune(model);
    } else if (advice_.bottleneck == Bottleneck::link) {
        advice_ = advise_on_gradients(mean);
    }
    recent_ = {};
}

// The cost model knows the bytes of borders, and not those of whole gradients.
Advice Governor::advise_on_gradients(const RankTimes& mean) const {
    return {Bottleneck::link,
            formatted("The link is the limit: {:.0f}% of the time goes on exchanging gradients. {}",
                      100 * mean.exposed / mean.seconds(),
                      exchange_ == GradientExchange::dense ? "The sparse exchange sends far less."
                                                           : "More batches to a step send less for each ray.")};
}

void Governor::tune(const CostModel& model) {
    const int accumulation = order_.accumulation;
    TuningRange steps = range();
    steps.least.rays_per_batch *= accumulation;
    steps.most.rays_per_batch *= accumulation;
    const Tuning now{crew_.size(), order_.rays_per_batch * accumulation};
    const Tuning next = tuner_.next(now, recent_.rays_per_second(), model, steps);
    if (next.ranks != now.ranks) {
        const AutoTuner kept = tuner_;
        crew_.use_first(next.ranks);
        follow_crew();
        tuner_ = kept;
        events_.push_back({formatted("Auto: {} of {} devices", next.ranks, crew_.available())});
    }
    order_.rays_per_batch = next.rays_per_batch / accumulation;
    if (next.rays_per_batch != now.rays_per_batch)
        events_.push_back({formatted("Auto: {}k rays", order_.rays_per_batch >> 10)});
}

TuningRange Governor::range() const {
    const BatchRange batches = crew_.first().batches();
    if (const Tuning only{crew_.size(), asked_rays_.value_or(batches.least)}; batches.fixed) return {only, only};
    const auto sweep =
        static_cast<unsigned>(std::min<double>(batches.most_per_step / order_.accumulation, most_automatic_rays));
    const int most_rays = std::max(static_cast<int>(std::bit_floor(sweep)), default_rays_per_batch);
    // One CPU rank has no cost per step to spread, and so its runs repeat exactly.
    const bool steady = crew_.size() == 1 && !on_gpus();
    return {{crew_.automatic() ? 1 : crew_.size(), asked_rays_.value_or(default_rays_per_batch)},
            {crew_.automatic() ? crew_.available() : crew_.size(),
             asked_rays_.value_or(steady ? default_rays_per_batch : most_rays)},
            on_gpus()};
}

Performance Governor::performance() const {
    Performance result{crew_.statuses(), crew_.links(), order_.rays_per_batch};
    if (crew_.first().batches().fixed) result.rays_per_batch = range().least.rays_per_batch;
    if (generation_ != crew_.generation()) return result;
    result.advice = advice_;
    for (std::size_t rank = 0; rank < readings_.size(); ++rank) result.devices[rank].reading = readings_[rank];
    return result;
}

std::vector<Event> Governor::take_events() {
    std::vector<Event> events = crew_.take_events();
    events.insert(events.end(), events_.begin(), events_.end());
    events_.clear();
    return events;
}

}  // namespace gradina

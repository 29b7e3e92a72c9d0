// Watches a run's telemetry and steers its speed: the ranks' shares, the border's byte budget, Auto and the advice.
#pragma once

#include "core/base/stopwatch.h"
#include "core/train/auto_tuner.h"
#include "core/train/crew.h"

namespace gradina {

// The crew must outlive it.
class Governor {
public:
    explicit Governor(Crew& crew) : crew_(crew) {}

    // No rays per batch is Auto.
    void set_batch(std::optional<int> rays, int accumulation);
    void set_exchange(GradientExchange exchange);

    Order order_for(double progress, double run_rays);

    // May change the crew's ranks.
    void observe(const Iteration& iteration);

    // For a new level of detail, whose costs are others.
    void start_afresh();

    [[nodiscard]] Performance performance() const;
    std::vector<Event> take_events();

private:
    void follow_crew();
    void review();
    void balance();
    [[nodiscard]] Advice advise_on_gradients(const RankTimes& mean) const;
    void tune(const CostModel& model);
    [[nodiscard]] bool on_gpus() const { return !crew_.first().rank().backend->device().is_cpu(); }
    [[nodiscard]] TuningRange range() const;

    Crew& crew_;
    int generation_ = 0;
    std::optional<int> asked_rays_;
    StepOrder order_{.rays_per_batch = default_rays_per_batch};
    GradientExchange exchange_ = GradientExchange::sparse;
    Tally recent_;    // since the last review
    Tally by_ranks_;  // since the shares were last judged
    std::map<double, double> compute_by_rays_;
    AutoTuner tuner_;
    Advice advice_;
    std::vector<DeviceReading> readings_;
    Stopwatch since_reading_;
    std::vector<Event> events_;
};

}  // namespace gradina

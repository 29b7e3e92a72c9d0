// One rank's training. Every rank holds the whole model, and updates the bricks of its own sections.
#pragma once

#include "core/train/checkpoint.h"
#include "core/train/exchange.h"
#include "core/train/sweep.h"

namespace gradina {

struct StepResult {
    int rays = 0;  // over all ranks
    int own_rays = 0;
    float loss = 0;  // of this rank's rays in the step before
};

// Where a trainer stands within a level.
struct SweepPosition {
    int sweeps = 0;     // since the level began
    double cursor = 0;  // the fraction of this sweep that is done
    double travel = 0;  // how far the surface could have moved since the sweeps were planned, in voxels
    unsigned seed = 0;
};

// All that a trainer hands over when the devices change.
struct TrainerState {
    TrainedModel model;
    Optimiser brick_optimiser;
    Optimiser shared_optimiser;
    SweepPosition position;
};

// Every rank of a run must be given the same calls with the same arguments, each on its own thread.
class Trainer {
public:
    Trainer(const Scene& scene, Rank rank, Division division);

    void start(const LatticeFrame& frame, const Progress& progress);
    void restore(const TrainedModel& model);
    void resume(const TrainerState& state);  // copies it to this rank's device
    void change_level(const LatticeFrame& frame);
    StepResult step(const StepOrder& order);

    [[nodiscard]] TrainerState state() const { return {model_, brick_optimiser_, shared_optimiser_, at_}; }
    [[nodiscard]] Exchange& exchange() { return exchange_; }
    [[nodiscard]] const Exchange& exchange() const { return exchange_; }
    [[nodiscard]] const TrainedModel& model() const { return model_; }
    [[nodiscard]] const PhotoSet& photos() const { return photos_; }
    [[nodiscard]] const Rank& rank() const { return rank_; }
    // Of the surface that is seen, in world units.
    [[nodiscard]] double area() const;
    [[nodiscard]] double sweep_rays() const;

private:
    // Both return the survey that the plan was made from.
    at::Tensor begin_level();
    at::Tensor plan_sweeps();
    void divide();
    void descend(const StepSettings& settings, std::span<const kernels::Section> sections);
    at::Tensor errors_before();
    void end_sweep();
    void follow_surface();
    void update(const StepSettings& settings, std::span<const kernels::Section> sections, int rays);

    const Scene& scene_;
    Rank rank_;
    Exchange exchange_;
    TrainedModel model_;
    PhotoSet photos_;
    at::Tensor sources_;
    SweepPlan plan_;
    Optimiser brick_optimiser_;
    Optimiser shared_optimiser_;
    at::Tensor shared_rates_;
    at::Tensor shared_decays_;
    at::Tensor errors_;
    SweepPosition at_;
};

}  // namespace gradina

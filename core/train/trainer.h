// One rank's training. Every rank holds the whole model, and updates the bricks of its own sections.
#pragma once

#include "core/train/checkpoint.h"
#include "core/train/optimiser.h"
#include "core/train/rank.h"
#include "core/train/sweep.h"

namespace gradina {

// What one rank measured in one step.
struct StepResult {
    int rays = 0;  // over all ranks
    float loss = 0;
    double all_reduce_seconds = 0;
    double bytes_sent = 0;
};

// Every rank of a run must be given the same calls with the same arguments, each on its own thread.
class Trainer {
public:
    // `sections` is how many of each step's sections a rank takes.
    Trainer(const Scene& scene, Rank rank, int sections);

    void start(const LatticeFrame& frame, const Progress& progress);
    void restore(const TrainedModel& model);
    void change_level(const LatticeFrame& frame);
    StepResult step(double progress, int rays_per_batch);

    // Brings every rank's copy of the bricks up to date.
    void share_bricks();

    [[nodiscard]] const TrainedModel& model() const { return model_; }
    [[nodiscard]] const PhotoSet& photos() const { return photos_; }
    [[nodiscard]] const Rank& rank() const { return rank_; }
    // Of the surface that is seen, in world units.
    [[nodiscard]] double area() const;

private:
    // Both return the survey that the plan was made from.
    at::Tensor begin_level();
    at::Tensor plan_sweeps();
    void end_sweep();
    void follow_surface();
    void update(const StepSettings& settings, std::span<const kernels::Section> sections, int rays);
    [[nodiscard]] at::Tensor rows_of_rank(const at::Tensor& per_slot, int rank) const;

    const Scene& scene_;
    Rank rank_;
    int sections_;
    TrainedModel model_;
    PhotoSet photos_;
    at::Tensor sources_;
    SweepPlan plan_;
    Optimiser brick_optimiser_;
    Optimiser shared_optimiser_;
    at::Tensor shared_rates_;
    at::Tensor shared_decays_;
    int sweeps_ = 0;     // since the level began
    double cursor_ = 0;  // the fraction of this sweep that is done
    double travel_ = 0;  // how far the surface could have moved since the sweeps were planned, in voxels
    unsigned seed_ = 0;
    StepResult result_;
};

}  // namespace gradina

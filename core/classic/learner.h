// One rank's training by a classic method: the batch is divided among the ranks, and each rank's among its threads.
#pragma once

#include "core/classic/model.h"
#include "core/classic/render.h"
#include "core/train/exchange.h"
#include "core/train/photo_set.h"
#include "core/train/trainer.h"

namespace gradina::classic {

// The scene and the rank must outlive it.
class Learner {
public:
    // It takes as many rays at a time as seem to fit, halved a number of times.
    Learner(const Scene& scene, const Rank& rank, Model model, int halvings = 0);

    // The order's shares are one for each rank.
    StepResult step(const StepOrder& order, GradientExchange exchange);

    // The optimiser's steps and moments, to follow the tables' values in a hand-over.
    [[nodiscard]] std::vector<at::Tensor> optimiser_state() const;
    void take_optimiser_state(std::span<const at::Tensor> state);

    // `view` is in the photos' lattice.
    [[nodiscard]] Image draw(kernels::ViewGeometry view, double progress) const;

    double take_packing_seconds() { return std::exchange(packing_seconds_, 0); }
    [[nodiscard]] const Model& model() const { return model_; }
    [[nodiscard]] const PhotoSet& photos() const { return photos_; }
    [[nodiscard]] const LatticeFrame& frame() const { return frame_; }

private:
    struct Part {
        Gradients gradients;
        at::Tensor error;  // the sum of the rays' mean colour errors
    };

    [[nodiscard]] Part learn(const Phase& phase, unsigned seed, int first_ray, int rays, int rays_in_step) const;

    const Rank& rank_;
    Model model_;
    LatticeFrame frame_;
    Vec3f centre_;  // of the bounding sphere, in the lattice
    float radius_;
    PhotoSet photos_;
    at::Tensor trained_views_;
    int rays_at_a_time_;
    int steps_ = 0;  // since the optimiser began afresh
    double packing_seconds_ = 0;
};

}  // namespace gradina::classic

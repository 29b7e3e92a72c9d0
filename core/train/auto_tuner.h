// Auto: picks the batch and the number of devices by the cost model, tries each change, and takes back what did not
// pay.
//
// For the same rays a small batch gives the better surface, so it starts small and grows only for a clear gain in
// speed, and never past one sweep, beyond which the bricks get fewer updates.
#pragma once

#include <set>

#include "core/train/cost_model.h"

namespace gradina {

struct Tuning {
    int ranks = 1;
    int rays_per_batch = 0;

    friend auto operator<=>(const Tuning&, const Tuning&) = default;
};

// What Auto may choose from. A range of one value is the user's own choice.
struct TuningRange {
    Tuning least;
    Tuning most;
    bool probe = false;  // try a larger batch even if the model sees no gain: a GPU that is half empty looks busy
};

class AutoTuner {
public:
    // Takes the speed measured at the present tuning, and returns the one to go on with.
    Tuning next(const Tuning& now, double rays_per_second, const CostModel& model, const TuningRange& range);

    // For when the work or the devices have changed, so that old trials say nothing.
    void forget() { *this = {}; }

private:
    struct Trial {
        Tuning before;
        double rays_per_second;
    };

    std::optional<Trial> trial_;
    std::set<Tuning> tried_;
};

}  // namespace gradina

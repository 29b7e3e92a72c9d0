// Times whole training runs on more and more devices, beside what the cost model says of them.
#pragma once

#include <iosfwd>

#include "core/train/training.h"

namespace gradina {

struct ScalingOptions {
    bool from_one = true;     // one device, then two, four and so on; otherwise only all of them
    bool pcie_limit = false;  // for all runs but the first, which gives a rank's speed to LinkLimit::pcie
};

// Writes a table, a row at a time.
void report_scaling(const Scene& scene, const TrainOptions& options, const OpenRanks& devices,
                    const ScalingOptions& scaling, std::ostream& out);

}  // namespace gradina

// A run's saved state. It does not depend on the devices or the batch size.
//
// The file is little-endian: a Header, then the bricks' `stored` and `solid` tables as bytes, their values as 16-bit
// floats, the shared parameters and the backdrops as 32-bit floats, and a 64-bit checksum of all before it. Adam's
// moments are left out, as a few sweeps rebuild them.
#pragma once

#include <filesystem>

#include "core/train/model.h"
#include "core/train/schedule.h"
#include "core/train/training.h"

namespace gradina {

// Where a run stands in its schedule.
struct Course {
    TrainTotals totals;
    Budget budget;
    double area = 0;  // of the surface that is seen, in world units
    std::int64_t level = 0;
};

struct Checkpoint {
    Course course;
    TrainedModel model;
};

CheckpointWriter writer_of(const Checkpoint& checkpoint);

// Throws an Error if the file is damaged, or was saved for another scene.
Checkpoint load_checkpoint(const std::filesystem::path& path, const Scene& scene, c10::Device device);

}  // namespace gradina

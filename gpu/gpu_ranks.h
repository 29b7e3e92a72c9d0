// Training on NVIDIA GPUs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/train/training.h"

namespace gradina {

// Names by GPU number. Empty with no driver.
std::vector<std::string> list_gpus();

// One rank on each GPU.
OpenRanks gpu_ranks(const std::vector<int>& devices);

// One rank in each process; this one's is on the GPU of this number.
OpenRanks gpu_ranks(Processes& processes, int device);

std::optional<std::string> driver_version();

}  // namespace gradina

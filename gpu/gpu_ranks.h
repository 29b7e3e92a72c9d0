// Training on NVIDIA GPUs.
#pragma once

#include <string>
#include <vector>

#include "core/train/training.h"

namespace gradina {

// Names by GPU number. Empty with no driver.
std::vector<std::string> list_gpus();

// One rank on each GPU.
OpenRanks gpu_ranks(const std::vector<int>& devices);

}  // namespace gradina

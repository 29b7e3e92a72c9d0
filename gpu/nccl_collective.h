#pragma once

#include <memory>
#include <vector>

#include "core/train/processes.h"

namespace gradina::gpu {

// One rank per listed GPU, all in this process. Each is used by its own thread.
std::vector<std::unique_ptr<Collective>> make_nccl_collectives(const std::vector<int>& devices);

// This process's rank among the launched ones. All must call it together.
std::unique_ptr<Collective> make_nccl_collective(Processes& processes, int device);

}  // namespace gradina::gpu

#pragma once

#include <memory>
#include <vector>

#include "core/train/collective.h"

namespace gradina::gpu {

// One rank per listed GPU, all in this process. Each is used by its own thread.
std::vector<std::unique_ptr<Collective>> make_nccl_collectives(const std::vector<int>& devices);

}  // namespace gradina::gpu

#pragma once

#include <memory>

#include "core/train/backend.h"
#include "core/train/collective.h"

namespace gradina {

// One trainer's device, and its link to the others.
struct Rank {
    std::unique_ptr<Backend> backend;
    std::unique_ptr<Collective> collective;
};

}  // namespace gradina

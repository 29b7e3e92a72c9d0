// Neuralangelo (Li et al. 2023) and sdfstudio's bakedangelo, beside the default method. No LibTorch type shows here.
#pragma once

#include "core/train/training.h"

namespace gradina {

// A MakeMethod for all three.
std::unique_ptr<Method> make_any_method(MethodKind kind, const Scene& scene, Rank rank, Division division);

}  // namespace gradina

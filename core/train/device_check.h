// The check that a device computes what a trusted one does, made before it is first used.
#pragma once

#include <optional>

#include "core/train/open_ranks.h"

namespace gradina {

// Both take the same small steps from the same state. Returns, for each of `devices`, why it must not be used, as a
// clause, or nothing if it agrees with the first of `trusted`.
std::vector<std::optional<std::string>> check_devices(const OpenRanks& devices, const OpenRanks& trusted);

}  // namespace gradina

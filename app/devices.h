// The one place that knows whether this build has a CUDA back end.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/train/training.h"

namespace gradina {

// Takes "auto", "cpu", "cpu:N" or GPU numbers such as "0,1". Throws an Error at once if they cannot be had.
OpenRanks choose_devices(std::string_view choice);

// By GPU number. Empty in the CPU build, and with no driver.
std::vector<std::string> gpu_names();
std::vector<int> gpu_numbers();

// Such as "580.65.06".
std::optional<std::string> gpu_driver();

// Why each of these GPUs must not be used, if so. Each is checked against the CPU the first time, in about a second.
std::vector<std::optional<std::string>> gpu_refusals(const std::vector<int>& numbers);

// One line on what this machine can train with.
std::string describe_machine();

}  // namespace gradina

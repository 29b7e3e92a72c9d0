#pragma once

#include <filesystem>
#include <iosfwd>
#include <string>
#include <vector>

#include "core/train/options.h"

namespace gradina {

struct BenchRequest {
    std::vector<std::filesystem::path> inputs;  // a capture, or one project
    std::optional<Quality> quality;
    std::string devices = "auto";
    TrainOptions options;
    bool scaling = false;
    bool pcie_limit = false;
};

// Times every stage of a capture, or only training for a project or for a question about ranks. Returns the status.
int run_bench(const BenchRequest& request, std::ostream& out);

}  // namespace gradina

#pragma once

#include <filesystem>
#include <iosfwd>
#include <string>

#include "core/train/options.h"

namespace gradina {

struct BenchRequest {
    std::filesystem::path project;
    std::optional<Quality> quality;
    std::string devices = "auto";
    TrainOptions options;
    bool scaling = false;
    bool pcie_limit = false;
};

void run_bench(const BenchRequest& request, std::ostream& out);

}  // namespace gradina

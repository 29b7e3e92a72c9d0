// gpu_follower FOLDER: the second of two PipedProcesses, as a rank on the first GPU.
#include <cstdio>

#include "core/classic/methods.h"
#include "core/train/followers.h"
#include "gpu/gpu_ranks.h"
#include "tests/support/piped_processes.h"

int main(int count, char** arguments) try {
    if (count != 2) return 2;
    gradina::PipedProcesses processes(1, arguments[1]);
    gradina::follow(
        processes, [&](std::string_view) { return gradina::gpu_ranks(processes, 0); }, gradina::make_any_method);
} catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}

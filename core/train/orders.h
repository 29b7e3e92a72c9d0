// What a run tells all its ranks to do, and what each reports back. The plain parts also travel between processes.
#pragma once

#include <filesystem>
#include <memory>

#include "core/train/method.h"
#include "core/train/trainer.h"

namespace gradina {

enum class Task { measure_links, start, restore, resume, change_level, step, collect, read };

struct Order {
    Task task = Task::read;
    LatticeFrame frame;  // to start on, or change to; if it has a voxel, also to restore on
    StepOrder step;
    std::filesystem::path checkpoint;           // to restore, for ranks in other processes
    std::shared_ptr<const TrainerState> state;  // to restore or resume

    // For the classic methods.
    GradientExchange exchange = GradientExchange::sparse;
    std::string recipe;               // to start, restore or resume
    std::vector<at::Tensor> tensors;  // in place of `state`
    int halvings = 0;                 // of the rays that are taken at a time, for lack of memory
};

struct Report {
    double seconds = 0;
    RankClock clock;
    StepResult step;
    bool upkeep = false;
    DeviceReading reading;
    double spare_bytes = 0;  // this rank's share, when the links are measured
};

// One rank with its method.
struct Member {
    Report carry_out(const Order& order, const Progress& progress);

    std::unique_ptr<Method> method;
    Links links;
};

// Splits each rank's time into phases. `seconds` is the whole order's, as the run saw it.
std::vector<RankTimes> times_of(const std::vector<Report>& reports, double seconds);

}  // namespace gradina

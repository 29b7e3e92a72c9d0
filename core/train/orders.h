// What a run tells all its ranks to do, and what each reports back. The plain parts also travel between processes.
#pragma once

#include <filesystem>
#include <memory>

#include "core/train/trainer.h"

namespace gradina {

enum class Task { measure_links, start, restore, resume, change_level, step, collect, read };

struct Order {
    Task task = Task::read;
    LatticeFrame frame;  // to start on, or change to
    StepOrder step;
    std::filesystem::path checkpoint;           // to restore, for ranks in other processes
    std::shared_ptr<const TrainerState> state;  // to restore or resume
};

struct Report {
    double seconds = 0;
    RankClock clock;
    StepResult step;
    bool upkeep = false;
    DeviceReading reading;
};

// One rank with its trainer.
struct Member {
    Member(const Scene& trained, Rank rank, const Division& division)
        : scene(trained), trainer(trained, std::move(rank), division) {}

    Report carry_out(const Order& order, const Progress& progress);

    const Scene& scene;
    Trainer trainer;
    Links links;
};

// Splits each rank's time into phases. `seconds` is the whole order's, as the run saw it.
std::vector<RankTimes> times_of(const std::vector<Report>& reports, double seconds);

}  // namespace gradina

// An open project with a worker thread. The command line and the window both drive it: commands go in through a queue,
// snapshots come out, and no call but the destructor waits for the worker. Use it from one thread.
#pragma once

#include <condition_variable>
#include <deque>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "core/project/board.h"
#include "core/project/pipeline.h"

namespace gradina {

// Stages up to `last` are made if they are missing. Those before `first` must be there, though training may be
// unfinished.
struct Plan {
    Stage first = Stage::import;
    Stage last = Stage::mesh;
    std::optional<Outputs> outputs;
};

// Called on the job's threads after each report of progress. The work waits for it, so it can hold a stage still.
using Pace = std::function<void(Stage stage, double fraction, const std::stop_token& stop)>;

struct JobOptions {
    std::filesystem::path folder;
    ChooseDevices choose_devices;
    std::function<void(Settings&)> amend;  // applied to the saved settings on opening
    bool watched = false;                  // loads earlier work unasked, and makes previews
    Pace pace;
};

class Job {
public:
    explicit Job(JobOptions options);

    // Stops, saves and waits.
    ~Job();

    // Stops the plan in hand if the change makes its work void.
    void edit(const Settings& settings);

    // As Pipeline::tune.
    void tune(const Settings& tuned);

    // Replaces the plan in hand.
    void run(const Plan& plan);

    // Ends the plan and saves. Training is only paused: the next plan goes on with it.
    void stop();

    void wish(const Wish& wish);

    // As the destructor, without the wait: a snapshot will say `closed`.
    void close();

    [[nodiscard]] std::shared_ptr<const Snapshot> snapshot() const { return board_.latest(); }

    // Whether the snapshot shows the effect of every command sent, and whether they have also run to their end.
    [[nodiscard]] bool caught_up(const Snapshot& snapshot) const { return snapshot.commands_handled == commands_sent_; }
    [[nodiscard]] bool at_rest(const Snapshot& snapshot) const {
        return snapshot.closed || (caught_up(snapshot) && snapshot.resting);
    }

private:
    class Worker;
    using Command = std::function<void(Worker&)>;

    void send(Command command);
    void serve(const std::stop_token& closing, const JobOptions& options);

    Board board_;
    std::stop_source stop_;
    std::uint64_t commands_sent_ = 0;
    std::mutex mutex_;
    std::condition_variable_any woken_;
    std::deque<Command> commands_;
    std::optional<Wish> wish_;
    std::jthread thread_;
};

}  // namespace gradina

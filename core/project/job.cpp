#include "core/project/job.h"

#include <utility>

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/project/names.h"

namespace gradina {
namespace {

// The job's boundary: says whether the work got through.
bool attempt(Board& board, const std::function<void()>& work) {
    try {
        work();
        return true;
    } catch (const Cancelled&) {
        return false;
    } catch (const Error& error) {
        board.fail(error.what());
    } catch (const std::bad_alloc&) {
        board.fail("The computer ran out of memory: close other programs, or choose a lower quality.");
    } catch (const std::exception& error) {
        const std::string_view reason = error.what();  // libraries add stack traces
        board.fail(formatted("The work stopped on an unexpected fault: {}", reason.substr(0, reason.find('\n'))));
    }
    return false;
}

}  // namespace

// All that belongs to the worker's thread.
class Job::Worker {
public:
    Worker(const JobOptions& options, Board& board)
        : pipeline(options.folder, options.choose_devices, options.watched, board),
          board_(board),
          watched_(options.watched),
          pace_(options.pace) {}

    void edit(const Settings& settings, const std::stop_token& stop) {
        if (watched_) recall_stop_ = stop;
        pipeline.adopt(settings);
    }

    void begin(const Plan& plan, const std::stop_token& stop) {
        if (plan_) end_plan();
        board_.post([](Snapshot& state) { state.failure.clear(); });
        if (plan.outputs) pipeline.aim_at(*plan.outputs);
        if (plan.first <= Stage::train && Stage::train <= plan.last) pipeline.check_devices();
        plan_ = plan;
        progress_ = paced(board_.progress(stop));
        recall_stop_.reset();
        show(Stage::import, "Opening");
    }

    // Does the next piece of work, and says whether there may be more.
    bool work() {
        if (plan_) {
            bool more = false;
            if (!attempt(board_, [&] { more = follow_plan(); }) || !more) end_plan();
            return true;
        }
        if (const auto stop = std::exchange(recall_stop_, {})) {
            attempt(board_, [&] { recall_all(board_.progress(*stop)); });
            return true;
        }
        return false;
    }

    void end_plan() {
        plan_.reset();
        attempt(board_, [&] { pipeline.save(); });
        running_.reset();
        board_.post([](Snapshot& state) { state.running.reset(); });
    }

    Pipeline pipeline;

private:
    [[nodiscard]] Progress paced(const Progress& progress) const {
        if (!pace_) return progress;
        return {progress.stop_token(),
                [this, progress](double fraction, std::string_view activity) {
                    progress.report(fraction, activity);
                    pace_(*running_, fraction, progress.stop_token());
                },
                [progress](std::string_view sentence) { progress.note(sentence); }};
    }

    void recall_all(const Progress& progress) {
        for (const Stage stage : stages) {
            if (!pipeline.recall(stage, progress)) return;
        }
    }

    void show(Stage stage, std::string_view activity) {
        if (std::exchange(running_, stage) == stage) return;
        board_.restart_clock();
        board_.post([&](Snapshot& state) {
            state.running = stage;
            state.activity = activity;
            state.fraction = stage == Stage::train ? state.totals.progress : 0;
        });
    }

    bool follow_plan() {
        progress_.throw_if_cancelled();
        for (const Stage stage : stages) {
            if (stage > plan_->last) break;
            if (pipeline.done(stage)) continue;
            if (stage >= plan_->first) show(stage, "Starting");
            const bool recalled = pipeline.recall(stage, progress_);
            if (recalled && (stage < plan_->first || pipeline.done(stage))) continue;
            if (stage < plan_->first) throw Error("The project needs its {} stage first.", name_of(stage));
            pipeline.work_on(stage, progress_);
            return true;
        }
        if (plan_->outputs) {
            show(Stage::mesh, "Writing");
            progress_.advance(1, "Writing");
            pipeline.write(*plan_->outputs);
        }
        return false;
    }

    Board& board_;
    bool watched_;
    Pace pace_;
    std::optional<Plan> plan_;
    std::optional<Stage> running_;
    Progress progress_;
    std::optional<std::stop_token> recall_stop_;  // set while earlier work is still to be looked for
};

Job::Job(JobOptions options) {
    send([amend = options.amend, stop = stop_.get_token()](Worker& worker) {
        Settings settings = worker.pipeline.settings();
        if (amend) amend(settings);
        worker.edit(settings, stop);
    });
    thread_ = std::jthread([this, options = std::move(options)](const std::stop_token& closing) {
        attempt(board_, [&] { serve(closing, options); });
        board_.post([](Snapshot& state) { state.closed = true; });
    });
}

Job::~Job() { close(); }

void Job::serve(const std::stop_token& closing, const JobOptions& options) {
    Worker worker(options, board_);
    std::uint64_t handled = 0;
    for (bool last_round = false; !last_round;) {
        last_round = closing.stop_requested();
        std::unique_lock lock(mutex_);
        const std::deque<Command> commands = std::exchange(commands_, {});
        const std::optional<Wish> wish = std::exchange(wish_, {});
        lock.unlock();

        if (wish) worker.pipeline.wish(*wish);
        for (const Command& command : commands) {
            if (!attempt(board_, [&] { command(worker); }) && handled == 0) return;  // the project did not open
            board_.post([&](Snapshot& state) {
                state.commands_handled = ++handled;
                state.resting = false;
            });
        }
        if (last_round || worker.work()) continue;
        if (!board_.latest()->resting) board_.post([](Snapshot& state) { state.resting = true; });
        bool previewed = false;
        attempt(board_, [&] { previewed = worker.pipeline.preview(); });
        lock.lock();
        if (!previewed) woken_.wait(lock, closing, [this] { return !commands_.empty() || wish_; });
    }
    worker.end_plan();
}

void Job::send(Command command) {
    ++commands_sent_;
    const std::scoped_lock lock(mutex_);
    commands_.push_back(std::move(command));
    woken_.notify_one();
}

void Job::edit(const Settings& settings) {
    if (const auto now = snapshot(); now->settings && now->running) {
        const std::optional<Stage> voided = first_voided(*now->settings, settings);
        if (voided && *voided <= *now->running) stop();
    }
    send([settings, stop = stop_.get_token()](Worker& worker) { worker.edit(settings, stop); });
}

void Job::tune(const Settings& tuned) {
    send([tuned](Worker& worker) { worker.pipeline.tune(tuned); });
}

void Job::run(const Plan& plan) {
    send([plan, stop = stop_.get_token()](Worker& worker) { worker.begin(plan, stop); });
}

void Job::stop() { std::exchange(stop_, {}).request_stop(); }

void Job::wish(const Wish& wish) {
    const std::scoped_lock lock(mutex_);
    wish_ = wish;
    woken_.notify_one();
}

void Job::close() {
    stop();
    thread_.request_stop();
}

}  // namespace gradina

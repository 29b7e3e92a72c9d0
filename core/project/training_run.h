// A training that lives in a work folder: it saves as it goes, and goes on from the last sound checkpoint.
#pragma once

#include <functional>
#include <future>
#include <memory>
#include <string_view>

#include "core/base/stopwatch.h"
#include "core/project/board.h"
#include "core/project/work.h"
#include "core/train/training.h"

namespace gradina {

using ChooseDevices = std::function<OpenRanks(std::string_view choice)>;

class TrainingRun {
public:
    // Trains with the work's settings. The board must outlive the run.
    TrainingRun(Work work, Scene scene, ChooseDevices choose_devices, Board& board);

    // Says whether there was a checkpoint to go on from. If not, call `start`.
    bool restore();
    void start(const Progress& progress);

    void step();
    void score(double psnr);

    // The first takes the devices, the batch and the exchange, and records nothing. The second also takes the schedule,
    // and makes the settings the work's own.
    void tune(const Settings& settings);
    void adopt(const Settings& settings);

    // The first does nothing if there has been no step since the last save. The second writes while training goes on,
    // and a later call throws if that has failed.
    void save();
    void save_if_due();

    [[nodiscard]] const Training& training() const { return *training_; }
    [[nodiscard]] const Work& work() const { return work_; }
    [[nodiscard]] const Scene& scene() const { return scene_; }

    // Moves the views' cameras to where training has refined them.
    [[nodiscard]] Scene refined_scene() const;

private:
    void restore_history();
    void begin_save();
    std::exception_ptr end_save();  // waits for the one under way, and returns its failure
    void mark(std::string label);
    void pass_on_events();
    void post(bool with_history);

    Work work_;
    Settings tuned_ = work_.settings;
    Scene scene_;
    ChooseDevices choose_devices_;
    Board& board_;
    std::unique_ptr<Training> training_;
    History history_;
    Stopwatch since_save_;
    bool unsaved_ = false;
    bool latest_is_sound_ = false;  // belongs to the save, while one is under way
    std::future<void> saving_;
};

}  // namespace gradina

#include "core/project/training_run.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/project/names.h"
#include "core/project/records.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;

constexpr const char* latest_name = "checkpoint";
constexpr const char* earlier_name = "checkpoint-before";
constexpr const char* history_name = "history.json";
constexpr double seconds_between_saves = 50;

std::string describe_schedule(const TrainOptions& options) {
    return options.seconds ? formatted("for {:.0f} s", *options.seconds) : name_of(options.quality);
}

}  // namespace

TrainingRun::TrainingRun(Work work, Scene scene, ChooseDevices choose_devices, Board& board)
    : work_(std::move(work)), scene_(std::move(scene)), choose_devices_(std::move(choose_devices)), board_(board) {
    open();
}

void TrainingRun::open() {
    training_.reset();  // frees the devices' memory first
    training_ = std::make_unique<Training>(scene_, work_.settings.training, choose_devices_(work_.settings.devices));
}

bool TrainingRun::restore() {
    for (const char* name : {latest_name, earlier_name}) {
        if (!fs::exists(work_.folder / name)) continue;
        try {
            training_->restore(work_.folder / name);
        } catch (const Error& error) {
            board_.note(formatted("{} Training goes back to {}.", error.what(),
                                  name == latest_name ? "the save before it" : "its start"));
            continue;
        }
        latest_is_sound_ = name == latest_name;
        restore_history();
        post(true);
        return true;
    }
    return false;
}

void TrainingRun::restore_history() {
    try {
        history_ = read_record<History>(work_.folder / history_name);
        history_.rewind(training_->totals().seconds);
    } catch (const Error&) {
        history_ = {};  // only the plots lose by it
    }
}

void TrainingRun::start(const Progress& progress) {
    training_->start(progress);
    work_.seconds = since_save_.seconds();
    unsaved_ = true;
    post(true);
}

void TrainingRun::step() {
    const Stopwatch clock;
    const Iteration iteration = training_->step();
    const bool new_sample = history_.add(iteration, training_->totals().seconds);
    work_.seconds += clock.seconds();
    unsaved_ = true;
    post(new_sample);
}

void TrainingRun::retune(const Settings& settings) {
    const Settings before = work_.settings;
    if (same_schedule(before, settings) && same_tuning(before, settings)) return;
    const bool other_devices = before.devices != settings.devices;
    if (other_devices) save();
    work_.settings = settings;
    if (other_devices) {
        open();
        training_->restore(work_.folder / (latest_is_sound_ ? latest_name : earlier_name));
        mark(settings.devices);
    }
    if (!same_schedule(before, settings)) {
        training_->set_budget(settings.training.quality, settings.training.seconds);
        mark(describe_schedule(settings.training));
    }
    training_->set_rays_per_batch(settings.training.rays_per_batch);
    work_.finished = work_.finished && training_->finished();
    work_.save();
    if (const int rays = settings.training.rays_per_batch; rays != before.training.rays_per_batch) {
        mark(formatted("{}k rays", rays >> 10));
    }
    board_.restart_clock();
    post(true);
}

void TrainingRun::mark(std::string label) {
    if (!training_->finished()) history_.add(Mark{training_->totals().seconds, std::move(label)});
}

void TrainingRun::score(double psnr) {
    history_.add(Score{training_->totals().seconds, psnr});
    post(true);
}

void TrainingRun::save() {
    if (!unsaved_) return;
    const Stopwatch clock;
    if (latest_is_sound_) fs::rename(work_.folder / latest_name, work_.folder / earlier_name);
    latest_is_sound_ = false;
    training_->save(work_.folder / latest_name);
    latest_is_sound_ = true;
    write_record(work_.folder / history_name, history_);
    work_.seconds += clock.seconds();
    work_.finished = training_->finished();
    work_.save();
    unsaved_ = false;
    since_save_.lap();
    post(true);
}

void TrainingRun::save_if_due() {
    if (training_->finished() || since_save_.seconds() > seconds_between_saves) save();
}

Scene TrainingRun::refined_scene() const {
    Scene scene = scene_;
    const std::vector<Camera> cameras = training_->cameras();
    for (std::size_t i = 0; i < cameras.size(); ++i) scene.views[i].camera = cameras[i];
    return scene;
}

void TrainingRun::post(bool with_history) {
    auto history = with_history ? std::make_shared<History>(history_) : nullptr;
    board_.post([&](Snapshot& state) {
        state.totals = training_->totals();
        state.status(Stage::train) = {training_->finished(), work_.seconds};
        if (!with_history) return;
        state.history = std::move(history);
        state.devices = training_->devices();
    });
}

}  // namespace gradina

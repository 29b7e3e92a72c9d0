#include "core/project/training_run.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/classic/methods.h"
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

std::string describe_batch(int rays) {
    return rays < 1024 ? formatted("{} rays", rays) : formatted("{}k rays", rays >> 10);
}

}  // namespace

TrainingRun::TrainingRun(Work work, Scene scene, ChooseDevices choose_devices, Board& board)
    : work_(std::move(work)),
      scene_(std::move(scene)),
      choose_devices_(std::move(choose_devices)),
      board_(board),
      training_(std::make_unique<Training>(scene_, work_.settings.training, choose_devices_(work_.settings.devices),
                                           make_any_method)) {}

bool TrainingRun::restore() {
    for (const char* name : {latest_name, earlier_name}) {
        if (!fs::exists(work_.folder / name)) continue;
        try {
            training_->restore(work_.folder / name, work_.finished);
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
    if (new_sample) history_.add(training_->performance().devices);
    work_.seconds += clock.seconds();
    unsaved_ = true;
    post(new_sample);
}

void TrainingRun::tune(const Settings& settings) {
    if (tuned_.devices != settings.devices) {
        save();  // in case the new devices all fail
        training_->set_devices(choose_devices_(settings.devices));
        mark(settings.devices);
    }
    const TrainOptions before = std::exchange(tuned_, settings).training;
    const TrainOptions& options = settings.training;
    training_->set_batch(options.rays_per_batch, options.accumulation);
    training_->set_exchange(options.exchange);
    if (options.rays_per_batch != before.rays_per_batch)
        mark(options.rays_per_batch ? describe_batch(*options.rays_per_batch) : "Auto batch");
    if (options.accumulation != before.accumulation) mark(formatted("{} to a step", options.accumulation));
    if (options.exchange != before.exchange) mark(name_of(options.exchange));
    board_.restart_clock();
    post(true);
}

void TrainingRun::adopt(const Settings& settings) {
    const bool other_schedule = !same_schedule(work_.settings, settings);
    const bool other_batch = settings.training.rays_per_batch != work_.settings.training.rays_per_batch;
    if (!other_schedule && !other_batch && same_tuning(work_.settings, settings)) return;
    tune(settings);
    work_.settings = settings;
    if (other_schedule) {
        training_->set_budget(settings.training.quality, settings.training.seconds);
        mark(describe_schedule(settings.training));
    }
    work_.finished = work_.finished && training_->finished();
    end_save();  // it holds the record as it was
    work_.save();
    post(true);
}

void TrainingRun::mark(std::string label) {
    if (!training_->finished()) history_.add(Mark{training_->totals().seconds, std::move(label)});
}

void TrainingRun::score(double psnr) {
    history_.add(Score{training_->totals().seconds, psnr});
    post(true);
}

void TrainingRun::begin_save() {
    const Stopwatch clock;
    CheckpointWriter write = training_->checkpoint();
    work_.seconds += clock.seconds();
    work_.finished = training_->finished();
    saving_ = std::async(std::launch::async, [this, write = std::move(write), history = history_, work = work_] {
        if (std::error_code ignored; std::exchange(latest_is_sound_, false))
            fs::rename(work.folder / latest_name, work.folder / earlier_name, ignored);
        write(work.folder / latest_name);
        latest_is_sound_ = true;
        write_record(work.folder / history_name, history);
        work.save();
    });
    unsaved_ = false;
    since_save_.lap();
}

std::exception_ptr TrainingRun::end_save() {
    try {
        if (saving_.valid()) std::exchange(saving_, {}).get();
        return nullptr;
    } catch (...) {
        unsaved_ = true;
        return std::current_exception();
    }
}

void TrainingRun::save() {
    end_save();  // if it failed, this is the second try
    if (!unsaved_) return;
    begin_save();
    if (const std::exception_ptr failure = end_save()) std::rethrow_exception(failure);
    post(true);
}

void TrainingRun::save_if_due() {
    if (training_->finished()) return save();
    if (saving_.valid() && saving_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
    if (const std::exception_ptr failure = end_save()) std::rethrow_exception(failure);
    if (since_save_.seconds() > seconds_between_saves) begin_save();
}

Scene TrainingRun::refined_scene() const {
    Scene scene = scene_;
    const std::vector<Camera> cameras = training_->cameras();
    for (std::size_t i = 0; i < cameras.size(); ++i) scene.views[i].camera = cameras[i];
    return scene;
}

void TrainingRun::pass_on_events() {
    for (Event& event : training_->take_events()) {
        if (!event.label.empty()) mark(std::move(event.label));
        if (!event.sentence.empty()) board_.note(event.sentence);
    }
}

void TrainingRun::post(bool with_history) {
    pass_on_events();
    auto performance = with_history ? std::make_shared<Performance>(training_->performance()) : nullptr;
    auto history = with_history ? std::make_shared<History>(history_) : nullptr;
    board_.post([&](Snapshot& state) {
        state.totals = training_->totals();
        state.status(Stage::train) = {training_->finished(), work_.seconds};
        if (!with_history) return;
        state.history = std::move(history);
        state.performance = std::move(performance);
        state.devices = training_->devices();
    });
}

}  // namespace gradina

#include "app/document.h"

#include <utility>

#include "app/devices.h"
#include "core/project/records.h"

namespace gradina {
namespace {

constexpr std::size_t most_undo_steps = 500;

Step furthest_step(const Snapshot& state) {
    if (state.asset || state.running == Stage::mesh) return Step::mesh;
    if (state.history || state.running == Stage::train) return Step::training;
    return state.solution ? Step::cameras : Step::frames;
}

}  // namespace

Document::Document(const std::filesystem::path& folder, const std::vector<std::filesystem::path>& inputs, Pace pace)
    : folder_(folder),
      job_({folder, choose_devices,
            [inputs](Settings& settings) {
                if (settings.inputs.empty()) settings.inputs = inputs;
            },
            true, std::move(pace)}),
      state_(job_.snapshot()) {}

bool Document::refresh() {
    auto latest = job_.snapshot();
    const bool is_new = latest != state_;
    state_ = std::move(latest);
    if (state_->settings && !std::exchange(opened_, true)) draft = sent_ = *state_->settings;
    if (awaits_answer_ && job_.caught_up(*state_)) {
        awaits_answer_ = false;
        if (*state_->settings != sent_) {  // refused
            draft = sent_ = *state_->settings;
            if (!past_.empty() && past_.back() == sent_) past_.pop_back();
        }
    }
    if (following_) step_ = furthest_step(*state_);
    return is_new;
}

void Document::commit() {
    if (!opened_ || draft == sent_) return;
    if (past_.size() == most_undo_steps) past_.erase(past_.begin());
    past_.push_back(sent_);
    future_.clear();
    send();
}

void Document::travel(std::vector<Settings>& from, std::vector<Settings>& to) {
    if (from.empty()) return;
    to.push_back(sent_);
    draft = std::move(from.back());
    from.pop_back();
    send();
}

// The stages that are quick, and whose result is on the screen, are made again unasked.
void Document::send() {
    const std::optional<Stage> voided = first_voided(sent_, draft);
    sent_ = draft;
    awaits_answer_ = true;
    if (voided) following_ = false;
    job_.edit(sent_);
    const bool had_mesh = state_->asset || state_->running == Stage::mesh;
    if (voided == Stage::import || (voided == Stage::mesh && had_mesh)) job_.run({*voided, *voided});
}

void Document::run(const Plan& plan) {
    commit();
    following_ = plan.last >= Stage::train;
    job_.run(plan);
}

void Document::wish(const Wish& wish) {
    if (std::exchange(wish_, wish) != wish) job_.wish(wish);
}

void Document::show(Step step) {
    step_ = step;
    following_ = state_->running && step == furthest_step(*state_) && step >= Step::training;
    if (step == Step::mesh && done(Stage::train) && !done(Stage::mesh) && !state_->running)
        run({Stage::mesh, Stage::mesh});
}

}  // namespace gradina

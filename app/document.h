// An open project as the window holds it: its job, the settings being edited, and their undo history.
#pragma once

#include <filesystem>
#include <vector>

#include "core/project/job.h"

namespace gradina {

// The screens of the workflow.
enum class Step { frames, cameras, framing, training, mesh };

class Document {
public:
    // `inputs` are taken if the project has none yet.
    Document(const std::filesystem::path& folder, const std::vector<std::filesystem::path>& inputs, Pace pace);

    // Takes the job's latest snapshot, which holds for the frame. Says whether it is a new one.
    bool refresh();

    // Makes one undo step of the changes to `draft`, and sends them to the job.
    void commit();
    void undo() { travel(past_, future_); }
    void redo() { travel(future_, past_); }
    [[nodiscard]] bool can_undo() const { return !past_.empty(); }
    [[nodiscard]] bool can_redo() const { return !future_.empty(); }

    // The screen follows the work until the user picks one.
    void run(const Plan& plan);
    void stop() { job_.stop(); }
    void close() { job_.close(); }
    void wish(const Wish& wish);
    void show(Step step);

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
    [[nodiscard]] const Snapshot& state() const { return *state_; }
    [[nodiscard]] bool at_rest() const { return job_.at_rest(*state_); }
    [[nodiscard]] bool loading() const { return !at_rest() && !state_->running && !state_->history; }
    [[nodiscard]] bool done(Stage stage) const { return state_->status(stage).done; }
    [[nodiscard]] Step step() const { return step_; }

    // Both need a solution.
    [[nodiscard]] Framing framing() const { return draft.framing_for(state_->solution->scene.region); }
    void set_framing(const Framing& framing) { draft.framing = framing; }

    Settings draft;  // panels change it freely

private:
    void send();
    void travel(std::vector<Settings>& from, std::vector<Settings>& to);

    std::filesystem::path folder_;
    Job job_;
    std::shared_ptr<const Snapshot> state_;
    Settings sent_;
    bool opened_ = false;
    bool awaits_answer_ = false;
    std::vector<Settings> past_;
    std::vector<Settings> future_;
    Wish wish_;
    Step step_ = Step::frames;
    bool following_ = true;
};

}  // namespace gradina

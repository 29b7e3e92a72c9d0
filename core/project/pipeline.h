// The stages of an open project: what each has made for the present settings, and how to make what is missing.
// Use it from one thread. It posts all that it learns on the board.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "core/mesh/asset.h"
#include "core/project/board.h"
#include "core/project/previews.h"
#include "core/project/project.h"
#include "core/project/training_run.h"

namespace gradina {

struct Outputs {
    std::filesystem::path mesh;
    std::filesystem::path cameras;  // a transforms.json, or else a folder for a COLMAP model; empty for none
};

class Pipeline {
public:
    // Only a `watched` pipeline makes previews.
    Pipeline(const std::filesystem::path& folder, ChooseDevices choose_devices, bool watched, Board& board);

    [[nodiscard]] const Settings& settings() const { return project_.settings(); }

    // Saves the settings and lets go of results that no longer fit them. If they are refused, nothing changes.
    void adopt(const Settings& next);

    // Gives the training in hand other devices or another batch, which the project does not keep.
    void tune(const Settings& tuned);

    // Whether the stage has a result, if only a part-trained one; it is loaded from the folder if need be. The stages
    // before it must have theirs.
    bool recall(Stage stage, const Progress& progress);
    [[nodiscard]] bool done(Stage stage) const;

    // Does the whole of a stage that is not done, or one step of training. Call `recall` first.
    void work_on(Stage stage, const Progress& progress);

    // Both throw now what training or writing would throw later. Unless it is watched, the pipeline then makes no more
    // than the format can hold.
    void check_devices() const;
    void aim_at(const Outputs& outputs);

    void write(const Outputs& outputs);
    void save();

    void wish(const Wish& wish) { previews_.wish(wish); }

    // Says whether there was any previewing to do.
    bool preview();

private:
    void forget(Stage first);
    void change_run(const std::function<void(TrainingRun&)>& change);
    void recall_capture(const Progress& progress);
    void recall_solution();
    void recall_training();
    void import(const Progress& progress);
    void solve(const Progress& progress);
    void train(const Progress& progress);
    void build_mesh(const Progress& progress);
    void hold(Work work, Capture capture);
    void hold(Work work, Solution solution);
    [[nodiscard]] Region region() const;
    [[nodiscard]] Scene scene_to_train() const;
    [[nodiscard]] ExportOptions export_options() const;

    Project project_;
    ChooseDevices choose_devices_;
    bool watched_;
    Board& board_;
    Previews previews_;

    std::filesystem::path destination_;
    Fingerprint sources_;
    std::optional<Work> import_work_;
    std::shared_ptr<const Capture> capture_;
    std::optional<Work> solve_work_;
    std::shared_ptr<const Solution> solution_;
    std::unique_ptr<TrainingRun> run_;
    std::shared_ptr<const Asset> asset_;
};

}  // namespace gradina

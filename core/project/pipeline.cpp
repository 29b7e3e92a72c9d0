#include "core/project/pipeline.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/format.h"
#include "core/classic/settings.h"
#include "core/io/mesh_cameras.h"
#include "core/io/mesh_export.h"
#include "core/io/mesh_import.h"
#include "core/io/picture.h"
#include "core/io/transforms.h"
#include "core/project/method_settings.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;

constexpr int thumbnail_side = 480;

bool any_is_missing(const std::vector<fs::path>& paths) {
    return !std::ranges::all_of(paths, [](const fs::path& path) { return fs::exists(path); });
}

// The masks are among the sources, so where they are kept does not matter.
bool same_import_options(ImportOptions a, const ImportOptions& b) {
    a.masks = b.masks;
    return a == b;
}

// Runs a stage that either finishes or leaves nothing.
template <class Make>
auto complete(Work& work, const Make& make) {
    try {
        const Stopwatch clock;
        auto result = make();
        work.seconds = clock.seconds();
        work.finished = true;
        work.save();
        return result;
    } catch (...) {
        discard(work);
        throw;
    }
}

// A project from a machine with other GPUs can still be solved, seen and exported. Training checks the devices first.
ChooseDevices these_or_any(const ChooseDevices& choose) {
    return [choose](std::string_view choice) {
        try {
            return choose(choice);
        } catch (const Error&) {
            return choose("auto");
        }
    };
}

bool same_file(const fs::path& a, const fs::path& b) {
    std::error_code ignored;
    return fs::equivalent(a, b, ignored);
}

void check_cameras(const fs::path& path, const Settings& settings) {
    const bool is_folder = path.extension() != ".json" && fs::is_directory(path);
    check_writable(is_folder ? path / "cameras.txt" : path.has_filename() ? path : path.parent_path());
    if (!fs::exists(path) || any_is_missing(settings.inputs)) return;
    for (const fs::path& source : source_files(settings.inputs, settings.importing)) {
        if (!same_file(source, path) && !same_file(source.parent_path(), path)) continue;
        throw Error("\"{}\" belongs to the input: write the cameras somewhere else.", path.string());
    }
}

void write_cameras(const fs::path& path, const Scene& scene, const TrainOptions& options,
                   const Similarity& mesh_from_world) {
    if (path.extension() != ".json") return write_colmap_model(path, scene, mesh_from_world);
    std::vector<NamedCamera> cameras;
    cameras.reserve(scene.views.size());
    for (const View& view : scene.views) cameras.push_back({view.name, in_mesh_frame(view.camera, mesh_from_world)});
    const Sphere sphere = classic::readjusted(classic::base_sphere(scene),
                                              classic::asked_recipe(options.method, scene.kind, options.settings));
    write_transforms(path, cameras, Sphere{mesh_from_world * sphere.centre, mesh_from_world.scale * sphere.radius});
}

}  // namespace

Pipeline::Pipeline(const fs::path& folder, ChooseDevices choose_devices, bool watched, Board& board)
    : project_(folder),
      choose_devices_(std::move(choose_devices)),
      watched_(watched),
      board_(board),
      previews_(board) {}

void Pipeline::adopt(const Settings& next) {
    next.check();
    if (next.inputs != settings().inputs) source_files(next.inputs, next.importing);
    if (next.devices != settings().devices) choose_devices_(next.devices);
    if (next.bake_onto != settings().bake_onto && !next.bake_onto.empty()) read_mesh_with_uvs(next.bake_onto);

    const std::optional<Stage> voided = first_voided(settings(), next);
    if ((voided && *voided <= Stage::train) || next.devices != settings().devices) save();
    project_.save(next);
    board_.post([&](Snapshot& state) { state.settings = std::make_shared<Settings>(next); });
    if (voided) forget(*voided);
    change_run([&](TrainingRun& run) { run.adopt(next); });
}

void Pipeline::tune(const Settings& tuned) {
    change_run([&](TrainingRun& run) { run.tune(tuned); });
}

// A change that fails may leave the model half updated, so training then goes on from the checkpoint.
void Pipeline::change_run(const std::function<void(TrainingRun&)>& change) {
    try {
        if (run_) change(*run_);
    } catch (...) {
        forget(Stage::train);
        throw;
    }
}

void Pipeline::forget(Stage first) {
    asset_.reset();
    if (first <= Stage::train) {
        run_.reset();
        previews_.reset();
    }
    if (first <= Stage::solve) solution_.reset();
    if (first <= Stage::import) capture_.reset();
    board_.post([&](Snapshot& state) {
        std::fill(&state.status(first), std::to_address(state.statuses.end()), StageStatus{});
        state.capture = capture_;
        state.solution = solution_;
        state.asset.reset();
        state.written.reset();
        if (run_) return;
        state.totals = {};
        state.history.reset();
        state.surface.reset();
        state.render.reset();
    });
}

bool Pipeline::done(Stage stage) const {
    if (stage == Stage::import) return capture_ != nullptr;
    if (stage == Stage::solve) return solution_ != nullptr;
    if (stage == Stage::train) return run_ && run_->training().finished();
    return asset_ != nullptr;
}

bool Pipeline::recall(Stage stage, const Progress& progress) {
    if (stage == Stage::import && !capture_) recall_capture(progress);
    if (stage == Stage::solve && !solution_) recall_solution();
    if (stage == Stage::train && !run_) recall_training();
    return stage == Stage::train ? run_ != nullptr : done(stage);
}

void Pipeline::recall_capture(const Progress& progress) {
    const Settings& now = settings();
    if (now.inputs.empty()) throw Error("\"{}\" has no capture yet: import one first.", project_.folder().string());
    const auto find = [&](const std::function<bool(const Work&)>& same_sources) {
        return find_work(project_.folder(), Stage::import, [&](const Work& work) {
            return work.finished && is_imported(work.result()) &&
                   same_import_options(work.settings.importing, now.importing) && same_sources(work);
        });
    };
    std::optional<Work> found;
    if (any_is_missing(now.inputs)) {
        found = find([&](const Work& work) { return work.settings.inputs == now.inputs; });
        if (found) board_.note("The input is no longer there, so the frames kept in the project are used.");
    }
    if (!found) {
        const std::vector<fs::path> files = source_files(now.inputs, now.importing);
        sources_.stamp = stamp_of(files);
        found = find([&](const Work& work) { return work.sources.stamp == sources_.stamp; });
        sources_.digest = found ? found->sources.digest : digest_of(files, progress);
        if (!found) found = find([&](const Work& work) { return work.sources.digest == sources_.digest; });
        if (!found) return;
        found->sources = sources_;
        found->settings = now;
        found->save();
    }
    hold(*found, load_capture(found->result()));
}

void Pipeline::recall_solution() {
    const auto found = find_work(import_work_->folder, Stage::solve, [&](const Work& work) {
        return work.finished && is_solved(work.result()) && work.settings.solving == settings().solving;
    });
    if (found) hold(*found, load_solution(found->result()));
}

// An unfinished run goes on with any batch and devices. A finished one stands only for those that it ended with.
void Pipeline::recall_training() {
    auto found = find_work(solve_work_->folder, Stage::train, [&](const Work& work) {
        return work.settings.framing_for(solution_->scene.region).region == region() &&
               same_method(work.settings, settings()) && same_schedule(work.settings, settings()) &&
               (!work.finished || same_tuning(work.settings, settings()));
    });
    if (!found) return;
    found->settings = settings();
    auto run = std::make_unique<TrainingRun>(*found, scene_to_train(), these_or_any(choose_devices_), board_);
    if (run->restore()) run_ = std::move(run);
}

void Pipeline::work_on(Stage stage, const Progress& progress) {
    if (stage == Stage::import) import(progress);
    if (stage == Stage::solve) solve(progress);
    if (stage == Stage::train) train(progress);
    if (stage == Stage::mesh) build_mesh(progress);
}

void Pipeline::import(const Progress& progress) {
    if (find_work(project_.folder(), Stage::import, [](const Work& work) { return work.finished; })) {
        board_.note("The input has changed, so it is imported again. The earlier work is kept.");
    }
    Work work = begin_work(project_.folder(), Stage::import, settings());
    work.sources = sources_;
    Capture capture = complete(
        work, [&] { return import_capture(settings().inputs, work.result(), settings().importing, progress); });
    write_image(thumbnail_path(project_.folder()), read_image(capture.photo_path(0), thumbnail_side));
    hold(std::move(work), std::move(capture));
}

void Pipeline::solve(const Progress& progress) {
    const std::optional<int> gpu = these_or_any(choose_devices_)(settings().devices).first_gpu;
    Work work = begin_work(import_work_->folder, Stage::solve, settings());
    Solution solution =
        complete(work, [&] { return solve_capture(*capture_, work.result(), settings().solving, progress, gpu); });
    hold(std::move(work), std::move(solution));
}

void Pipeline::hold(Work work, Capture capture) {
    capture_ = std::make_shared<Capture>(std::move(capture));
    import_work_ = std::move(work);
    board_.post([&](Snapshot& state) {
        state.capture = capture_;
        state.status(Stage::import) = {true, import_work_->seconds};
    });
}

void Pipeline::hold(Work work, Solution solution) {
    solution_ = std::make_shared<Solution>(std::move(solution));
    solve_work_ = std::move(work);
    board_.post([&](Snapshot& state) {
        state.solution = solution_;
        state.solution_folder = solve_work_->result();
        state.status(Stage::solve) = {true, solve_work_->seconds};
    });
}

void Pipeline::train(const Progress& progress) {
    if (!run_) {
        const Work work = begin_work(solve_work_->folder, Stage::train, settings());
        try {
            auto run = std::make_unique<TrainingRun>(work, scene_to_train(), choose_devices_, board_);
            // The start has no share of training's own progress, so its progress goes into the words.
            const auto tell = [this](double fraction, std::string_view activity) {
                board_.advance(0, formatted("{} ({:.0f}%)", activity, 100 * fraction));
            };
            if (run->scene().region != region())
                board_.note("The bounding sphere stands in for the framing's box. Change the box to use that instead.");
            run->start({progress.stop_token(), tell, [this](std::string_view sentence) { board_.note(sentence); }});
            run_ = std::move(run);
        } catch (...) {
            discard(work);
            throw;
        }
        board_.restart_clock();
    }
    if (asset_) forget(Stage::mesh);
    const Stopwatch clock;
    change_run(&TrainingRun::step);
    previews_.earn(clock.seconds());
    run_->save_if_due();
    progress.advance(run_->training().totals().progress, "Training");
    if (watched_) previews_.serve(*run_, true);
}

void Pipeline::build_mesh(const Progress& progress) {
    const Stopwatch clock;
    if (!done(Stage::train)) {
        board_.note(formatted("Training is only {:.0f}% done, so the mesh lacks some detail.",
                              std::floor(100 * run_->training().totals().progress)));
    }
    const SurfaceField field = run_->training().surface(settings().meshing);
    const Scene scene = run_->refined_scene();
    const fs::path& remade = settings().bake_onto;
    asset_ = std::make_shared<Asset>(
        remade.empty() ? build_asset(field, scene, export_options(), progress)
                       : bake_onto(read_mesh_with_uvs(remade), field, scene, export_options(), progress));
    std::shared_ptr<Surface> surface;
    if (watched_) {
        surface = std::make_shared<Surface>(make_surface({asset_, &asset_->model.mesh}, scene.region));
        if (asset_->model.textured()) {
            surface->colour_map = {asset_, &asset_->model.colour};
            surface->normal_map = {asset_, &asset_->model.normal};
        }
    }
    board_.post([&](Snapshot& state) {
        state.asset = std::move(surface);
        state.status(Stage::mesh) = {true, clock.seconds()};
    });
}

void Pipeline::check_devices() const { choose_devices_(settings().devices); }

void Pipeline::aim_at(const Outputs& outputs) {
    check_export(outputs.mesh, settings().exporting);
    if (same_file(outputs.mesh, settings().bake_onto)) {
        throw Error("\"{}\" is the mesh to bake onto: write the result under another name.", outputs.mesh.string());
    }
    if (!outputs.cameras.empty()) check_cameras(outputs.cameras, settings());
    if (!watched_) destination_ = outputs.mesh;
}

void Pipeline::write(const Outputs& outputs) {
    const Stopwatch clock;
    const ExportResult result = write_asset(*asset_, run_->scene().region, outputs.mesh, export_options());
    if (!outputs.cameras.empty())
        write_cameras(outputs.cameras, run_->refined_scene(), settings().training, result.mesh_from_world);
    board_.post([&](Snapshot& state) {
        state.written = Written{outputs.mesh, result.faces};
        state.status(Stage::mesh).seconds += clock.seconds();
    });
    board_.note(formatted("Wrote {} faces to \"{}\".", result.faces, outputs.mesh.string()));
}

void Pipeline::save() {
    if (run_) run_->save();
}

bool Pipeline::preview() { return watched_ && run_ && previews_.serve(*run_, false); }

Region Pipeline::region() const { return settings().framing_for(solution_->scene.region).region; }

Scene Pipeline::scene_to_train() const {
    Scene scene = load_scene(solve_work_->result());
    frame_for_method(scene, settings(), capture_->sphere);
    return scene;
}

ExportOptions Pipeline::export_options() const {
    ExportOptions options = settings().exporting;
    if (!options.metres_per_unit)
        options.metres_per_unit = settings().framing_for(solution_->scene.region).metres_per_unit;
    return destination_.empty() ? options : options_for(destination_, options);
}

}  // namespace gradina

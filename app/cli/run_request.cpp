#include "app/cli/run_request.h"

#include <iostream>

#include "app/cli/progress_printer.h"
#include "app/devices.h"
#include "app/interrupt.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/system.h"
#include "core/io/mesh_export.h"
#include "core/project/records.h"

namespace gradina {
namespace {

// What can be refused without touching the project.
void check(const Request& request) {
    const bool has_input = request.sample || !request.inputs.empty();
    if (request.plan.first == Stage::import && !has_input) {
        throw Error("Name a video, a folder of photos or a posed data set, or give --sample.");
    }
    if (!has_input && !is_project(request.project)) {
        throw Error("\"{}\" is not a Gradina project: make one with `gradina import`.", request.project.string());
    }
    if (std::error_code ignored; request.makes_output_folder)  // the next check reports a failure
        std::filesystem::create_directories(request.outputs.mesh.parent_path(), ignored);
    if (request.plan.last == Stage::mesh) check_export(request.outputs.mesh, {});
    if (!request.report.empty()) check_writable(request.report);
    if (!request.telemetry.empty()) check_writable(request.telemetry);
}

// Tries the request on the project's settings, and tells what it will not do as asked.
void rehearse(const Request& request) {
    Settings settings = is_project(request.project_folder()) ? saved_settings(request.project_folder()) : Settings();
    const std::vector<std::string> idle = request.amend(settings);
    settings.check();
    for (const Cue& cue : request.script) {
        cue.change(settings);
        settings.check();
    }
    for (const auto& notes : {request.notes, idle}) {
        for (const std::string& note : notes) std::cerr << note << '\n';
    }
}

// Makes the timed changes. The project keeps none of them, so the same command finds its work again.
class Script {
public:
    explicit Script(std::vector<Cue> cues) : cues_(std::move(cues)) {}

    void play(Job& job, const Snapshot& now) {
        if (now.running != Stage::train || !now.history || !job.caught_up(now)) return;
        const auto due = [&](const Cue& cue) {
            return now.totals.seconds >= cue.seconds && now.totals.progress >= cue.progress;
        };
        if (!tuned_) tuned_ = *now.settings;
        for (const Cue& cue : cues_) {
            if (due(cue)) cue.change(*tuned_);
        }
        if (std::erase_if(cues_, due) > 0) job.tune(*tuned_);
    }

private:
    std::vector<Cue> cues_;
    std::optional<Settings> tuned_;
};

}  // namespace

int run_request(Request request, const std::function<void(const Snapshot&)>& watch) {
    check(request);
    rehearse(request);
    if (request.plan.last == Stage::mesh) request.plan.outputs = request.outputs;

    const Interrupt interrupt;
    ProgressPrinter printer(std::cerr, terminal_columns());
    Job job({request.project_folder(), choose_devices, [&](Settings& settings) { request.amend(settings); }});
    job.run(request.plan);
    std::shared_ptr<const Snapshot> snapshot;
    Script script(request.script);
    do {
        std::this_thread::sleep_for(std::chrono::milliseconds(25));
        if (Interrupt::received() != 0) job.stop();
        snapshot = job.snapshot();
        printer.print(*snapshot);
        if (watch) watch(*snapshot);
        script.play(job, *snapshot);
    } while (!job.at_rest(*snapshot));

    if (!snapshot->failure.empty()) throw Error("{}", snapshot->failure);
    if (Interrupt::received() != 0) {
        std::cerr << "Stopped and saved. The same command goes on from here.\n";
        return 128 + Interrupt::received();
    }
    if (!request.report.empty()) write_report(request.report, *snapshot);
    if (!request.telemetry.empty()) write_atomically(request.telemetry, snapshot->history->csv());
    return 0;
}

}  // namespace gradina

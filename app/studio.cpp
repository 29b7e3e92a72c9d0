#include "app/studio.h"

#include <algorithm>
#include <iostream>
#include <utility>

#include "app/devices.h"
#include "app/interrupt.h"
#include "app/library.h"
#include "app/panels/start_screen.h"
#include "app/paths.h"
#include "app/widgets/controls.h"
#include "core/base/error.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;
using ui::px;

constexpr double shortest_frame = 1.0 / 120;  // for screens that do not hold us to their own pace
constexpr double seconds_between_looks = 0.1;
constexpr double seconds_between_software_frames = 0.5;
constexpr double seconds_for_tooltips = 0.7;
constexpr int frames_to_settle = 2;  // ImGui lays out from the frame before

// The project that a path is, or is the manifest of.
std::optional<fs::path> project_at(const fs::path& path) {
    if (is_project(path)) return path;
    return path.filename() == "gradina.json" ? std::optional(path.parent_path()) : std::nullopt;
}

}  // namespace

Studio::Studio(Pace pace)
    : pace_(std::move(pace)),
      preferences_(load_preferences()),
      window_(preferences_),
      asked_machine_(std::async(std::launch::async, describe_machine)) {}

Studio::~Studio() {
    close_project();
    if (saving_preferences_.valid()) saving_preferences_.wait();
    save_preferences(preferences_);
    complaint_.clear();
    for (; !closing_.empty(); reap_closed()) std::this_thread::sleep_for(std::chrono::milliseconds(10));
    if (!complaint_.empty()) std::cerr << complaint_ << '\n';
}

void Studio::open(std::vector<fs::path> paths) {
    std::ranges::transform(paths, paths.begin(), full_path);
    to_open_ = std::move(paths);
    complaint_.clear();
}

bool Studio::tick() {
    if (workspace_ && workspace_->animating && !window_.minimised()) frames_owed_ = std::max(frames_owed_, 1);
    if (window_.wait(frames_owed_ > 0 ? 0 : seconds_between_looks)) {
        frames_owed_ = frames_to_settle;
        since_input_.lap();
    }
    const Stopwatch clock;
    has_news_ |= follow_jobs() || pictures_.have_arrived();
    busy_seconds_ = clock.seconds();
    if (window_.minimised()) {
        frames_owed_ = 0;
        std::this_thread::sleep_for(std::chrono::duration<double>(seconds_between_looks));
        return false;
    }
    const double pace = window_.draws_in_software() ? seconds_between_software_frames : seconds_between_looks;
    const bool lingering = since_input_.seconds() - since_frame_.seconds() < seconds_for_tooltips;
    const bool due = (has_news_ || lingering) && since_frame_.seconds() >= 0.9 * pace;
    if (frames_owed_ == 0 && !due) return false;

    std::this_thread::sleep_for(std::chrono::duration<double>(shortest_frame - since_frame_.seconds()));
    since_frame_.lap();
    frames_owed_ = std::max(0, frames_owed_ - 1);
    has_news_ = false;
    draw();
    busy_seconds_ += since_frame_.seconds();
    return true;
}

// Says whether anything has changed.
bool Studio::follow_jobs() {
    bool changed = false;
    if (asked_machine_.valid() && asked_machine_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        machine_ = asked_machine_.get();
        changed = true;
    }
    changed |= reap_closed();
    if (!to_open_.empty() && closing_.empty() && !opening_) begin_opening();
    if (opening_) {
        changed |= opening_->refresh();
        finish_opening();
    }
    return (document_ && follow_document()) || changed;
}

// A save that fails on closing is still told.
bool Studio::reap_closed() {
    return closing_.remove_if([&](const auto& document) {
        const std::size_t seen = document->state().log->size();
        document->refresh();
        const auto& log = *document->state().log;
        if (log.size() > seen && log.back().failure) complaint_ = log.back().text;
        return document->state().closed;
    }) > 0;
}

bool Studio::follow_document() {
    const bool was_resting = !document_->state().running;
    const bool changed = document_->refresh();
    const Snapshot& state = document_->state();
    if (was_resting && state.running) complaint_.clear();  // the user is trying again
    for (; notes_seen_ < state.log->size(); ++notes_seen_) {
        if (const Note& note = (*state.log)[notes_seen_]; note.failure) complaint_ = note.text;
    }
    const bool is_recent = !preferences_.recent.empty() && preferences_.recent.front() == document_->folder();
    if (!is_recent && state.capture) {
        remember_project();
    } else if (!state.capture && !state.failure.empty() && document_->at_rest() &&
               !exists(thumbnail_path(document_->folder()))) {
        close_project();  // a capture that never gave frames leaves nothing to work on
    }
    return changed;
}

// A write waits for the disk, which the job may be keeping busy, so it has a thread of its own.
void Studio::remember_project() {
    add_recent(preferences_, document_->folder());
    saving_preferences_ =
        std::async(std::launch::async, [copy = preferences_, earlier = std::move(saving_preferences_)] {
            if (earlier.valid()) earlier.wait();
            save_preferences(copy);
        });
}

void Studio::begin_opening() {
    const std::vector<fs::path> paths = std::exchange(to_open_, {});
    const std::optional<fs::path> project = project_at(paths.front());
    const fs::path folder = project ? *project : project_folder_for(paths);
    if (document_ && document_->folder() == folder) return;
    opening_ = std::make_unique<Document>(folder, project ? std::vector<fs::path>{} : paths, pace_);
    if (!project) opening_->run({});
}

void Studio::finish_opening() {
    if (opening_->state().settings) {
        close_project();
        document_ = std::move(opening_);
        workspace_ = std::make_unique<Workspace>(*document_, pictures_, browser_, preferences_, shaders_);
        notes_seen_ = 0;
        window_.set_title(document_->folder().stem().string() + " – Gradina");
    } else if (opening_->state().closed) {
        complaint_ = opening_->state().failure;
        opening_.reset();
    }
}

void Studio::close_project() {
    if (!document_) return;
    document_->commit();
    document_->close();
    workspace_.reset();
    browser_.dismiss();
    pictures_.clear();
    closing_.push_back(std::move(document_));
    window_.set_title("Gradina");
}

void Studio::obey(Wanted wanted) {
    if (wanted == Wanted::open) {
        browser_.ask_to_open("Open a video, a folder of photos or a project",
                             [this](const fs::path& path) { open({path}); });
    }
    if (wanted == Wanted::sample) open({sample_video()});
    if (wanted == Wanted::close) close_project();
    if (wanted == Wanted::quit) window_.request_close();
}

void Studio::draw() {
    if (auto dropped = window_.take_dropped(); !dropped.empty()) open(std::move(dropped));
    pictures_.update();
    window_.begin_frame();
    ImGui::SetNextWindowPos({});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::Begin("Studio", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PushClipRect({}, ImGui::GetIO().DisplaySize, false);
    Wanted wanted = Wanted::nothing;
    if (workspace_) {
        wanted = workspace_->draw();
    } else {
        const StartChoice choice = draw_start_screen(preferences_.recent, machine_, pictures_);
        if (!choice.project.empty()) open({choice.project});
        wanted = choice.wanted;
    }
    if (ui::shortcut(ImGuiMod_Ctrl | ImGuiKey_O)) wanted = Wanted::open;
    if (ui::shortcut(ImGuiMod_Ctrl | ImGuiKey_Q)) wanted = Wanted::quit;
    browser_.draw();
    ImGui::PopClipRect();
    ImGui::End();
    draw_complaint();
    if (document_ && !ImGui::IsAnyItemActive()) document_->commit();  // so that a whole drag is one undo step
    window_.end_frame();
    obey(wanted);  // after the frame, which may have used the project's textures
}

void Studio::draw_complaint() {
    if (complaint_.empty()) return;
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({screen.x / 2, screen.y - px(48)}, ImGuiCond_Always, {0.5F, 1});
    ImGui::SetNextWindowSize({std::min(px(600), screen.x), 0});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, IM_COL32(58, 33, 35, 255));
    ImGui::PushStyleColor(ImGuiCol_Border, ui::colour::bad);
    ImGui::Begin("Complaint", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleColor(2);
    ui::paragraph(complaint_);
    if (ui::button("Dismiss", "It stays in the log", {ui::Emphasis::plain})) complaint_.clear();
    if (ImGui::IsWindowAppearing()) frames_owed_ = frames_to_settle;
    ImGui::End();
}

int run_studio(const std::vector<fs::path>& paths) {
    for (const fs::path& path : paths) {
        if (!fs::exists(path)) throw Error("\"{}\" is neither a command nor a file; see --help.", path.string());
    }
    const Interrupt interrupt;
    Studio studio;
    studio.open(paths);
    while (!studio.window().should_close() && Interrupt::received() == 0) studio.tick();
    return 0;
}

}  // namespace gradina

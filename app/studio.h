// The window's program: the start screen or one open project, drawn only when there is something new to show.
#pragma once

#include <filesystem>
#include <future>
#include <list>
#include <memory>
#include <vector>

#include "app/panels/workspace.h"
#include "app/window.h"

namespace gradina {

class Studio {
public:
    explicit Studio(Pace pace = {});
    ~Studio();

    // A project, or a capture, which is taken through every stage. The open project stays until this one has opened.
    void open(std::vector<std::filesystem::path> paths);

    // Waits briefly for input or for news of the job, and draws a frame if there is any. Says whether it drew.
    bool tick();

    // How long the last tick took, without its wait.
    [[nodiscard]] double busy_seconds() const { return busy_seconds_; }

    [[nodiscard]] Window& window() { return window_; }
    [[nodiscard]] Workspace* workspace() { return workspace_.get(); }
    [[nodiscard]] const std::string& complaint() const { return complaint_; }

private:
    bool follow_jobs();
    bool follow_document();
    bool reap_closed();
    void remember_project();
    void begin_opening();
    void finish_opening();
    void close_project();
    void obey(Wanted wanted);
    void draw();
    void draw_complaint();

    Pace pace_;
    Preferences preferences_;
    Window window_;
    Shaders shaders_;
    ui::Pictures pictures_;
    ui::FileBrowser browser_{preferences_.browsed};
    std::future<std::string> asked_machine_;
    std::string machine_;
    std::future<void> saving_preferences_;

    std::vector<std::filesystem::path> to_open_;
    std::unique_ptr<Document> opening_;
    std::unique_ptr<Document> document_;
    std::list<std::unique_ptr<Document>> closing_;  // still saving
    std::unique_ptr<Workspace> workspace_;
    std::size_t notes_seen_ = 0;
    std::string complaint_;

    Stopwatch since_frame_;
    Stopwatch since_input_;
    double busy_seconds_ = 0;
    int frames_owed_ = 0;
    bool has_news_ = false;
};

// Until the window is closed. Returns the exit status.
int run_studio(const std::vector<std::filesystem::path>& paths);

}  // namespace gradina

// The screen of an open project: its layout, and what its panels share.
#pragma once

#include <string>

#include "app/document.h"
#include "app/viewport/viewport.h"
#include "app/widgets/file_browser.h"
#include "app/widgets/pictures.h"
#include "core/project/records.h"

namespace gradina {

// What a screen asks of the studio.
enum class Wanted { nothing, open, sample, close, quit };

enum class CameraFormat { none, json, colmap };
enum class DockTab { frames, plots, performance, log };

struct Workspace {
    Workspace(Document& open_document, ui::Pictures& shared_pictures, ui::FileBrowser& shared_browser,
              Preferences& shared_preferences, const Shaders& shaders)
        : document(open_document),
          pictures(shared_pictures),
          browser(shared_browser),
          preferences(shared_preferences),
          viewport(shaders) {}

    Wanted draw();

    Document& document;
    ui::Pictures& pictures;
    ui::FileBrowser& browser;
    Preferences& preferences;
    Viewport viewport;

    bool animating = false;  // it needs another frame soon, with no input
    DockTab tab = DockTab::frames;
    Step step_drawn = Step::frames;
    int frame = 0;  // the one picked in the filmstrip
    std::shared_ptr<const Capture> capture_drawn;
    bool reveal_frame = false;  // the filmstrip is to scroll to it
    bool show_masks = true;
    int format = 0;
    CameraFormat cameras = CameraFormat::none;
    std::string typed_length;
    std::string remark;         // shown in the status bar while nothing runs
    std::string config_remark;  // on the settings that were last loaded
};

// The panels, each in a file of its own. They draw into the current window.
Wanted draw_top_bar(Workspace& space, const ui::Area& area);
void draw_status_bar(const Workspace& space, const ui::Area& area);
void draw_frames_panel(Workspace& space);
void draw_cameras_panel(Workspace& space);
void draw_framing_panel(Workspace& space);
void draw_training_panel(Workspace& space);
void draw_export_panel(Workspace& space);
void draw_filmstrip(Workspace& space);
void draw_photo_view(Workspace& space, const ui::Area& area);
void draw_plots(const Snapshot& state);
void draw_performance(const Snapshot& state);
void draw_method_controls(Workspace& space);
void draw_speed_controls(Document& document);
void draw_log(const Snapshot& state);

// Asks where, and writes the mesh.
void ask_to_export(Workspace& space);

}  // namespace gradina

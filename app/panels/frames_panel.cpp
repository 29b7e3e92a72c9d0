#include <algorithm>
#include <array>

#include "app/panels/frame_switches.h"
#include "app/panels/workspace.h"
#include "app/paths.h"
#include "app/widgets/controls.h"
#include "app/wording.h"
#include "core/base/format.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_inputs_listed = 4;

constexpr std::array<ui::Option, 2> mask_uses{{{"White is the subject", "Only what is white is reconstructed"},
                                               {"White is ignored", "For a hand, a passer-by or a watermark"}}};

void draw_picked_frame(Workspace& space, const Frame& frame) {
    ui::heading("This frame");
    ui::fact("Sharpness", formatted("{:.0f}% of the usual", 100 * frame.sharpness));
    bool on = is_on(space.document.draft.solving, frame);
    if (ui::toggle("Use this frame", on, "Switch off a frame that is smeared, or has somebody in the way (X)") ||
        ui::shortcut(ImGuiKey_X)) {
        switch_frame(space.document.draft.solving, frame, !is_on(space.document.draft.solving, frame));
    }
    if (frame.clip < 0) return;

    ImportOptions& options = space.document.draft.importing;
    const bool trimmed = options.from_seconds > 0 || options.to_seconds;
    const std::string end = options.to_seconds ? formatted("{:.1f} s", *options.to_seconds) : "the end";
    ui::heading("Trim");
    ui::fact(formatted("At {:.1f} s", frame.seconds),
             trimmed ? formatted("using {:.1f} s to {}", options.from_seconds, end) : "using the whole clip");
    const float width = ui::share_of_row(3);
    constexpr double margin = 1e-3;  // so that the frame itself stays in
    if (ui::button("Start here", "Leave out the video before this frame", {.width = width}))
        options.from_seconds = std::max(0.0, frame.seconds - margin);
    ImGui::SameLine();
    if (ui::button("End here", "Leave out the video after this frame", {.width = width}))
        options.to_seconds = frame.seconds + margin;
    ImGui::SameLine();
    if (ui::button("Use all", "Take the trim away", {.width = width, .enabled = trimmed})) {
        options.from_seconds = 0;
        options.to_seconds.reset();
    }
}

void draw_sources(Workspace& space) {
    Settings& draft = space.document.draft;
    ui::heading("Capture");
    for (std::size_t i = 0; i < std::min(most_inputs_listed, draft.inputs.size()); ++i)
        ui::hint(draft.inputs[i].filename().string());
    if (draft.inputs.size() > most_inputs_listed)
        ui::hint(formatted("and {} more", draft.inputs.size() - most_inputs_listed));
    if (ui::button("Add a clip or photos…", "More of the same subject, to fill what is thinly covered",
                   {.width = ui::share_of_row()})) {
        space.browser.ask_to_open("Add a video, a photo or a folder of photos", [&draft](const fs::path& path) {
            if (std::ranges::count(draft.inputs, full_path(path)) == 0) draft.inputs.push_back(full_path(path));
        });
    }
}

void draw_masks(Workspace& space) {
    ImportOptions& options = space.document.draft.importing;
    const auto& capture = space.document.state().capture;
    if (capture && std::ranges::any_of(capture->frames, &Frame::masked)) {
        ui::heading("Masks");
        ui::toggle("Show masks", space.show_masks, "Tint red what is left out");
        const ui::Font font(ui::Font::small);
        ui::choose("use", mask_uses, options.mask_use);
    }
    if (!options.masks.empty()) {
        if (ui::button("Remove the masks", options.masks.string(), {.width = ui::share_of_row()}))
            options.masks.clear();
    } else if (ui::button("Add masks…", "Seldom needed: a folder of black and white pictures, named as the photos are",
                          {.width = ui::share_of_row()})) {
        space.browser.ask_to_open("Choose the folder of masks",
                                  [&options](const fs::path& path) { options.masks = full_path(path); });
    }
}

}  // namespace

void draw_frames_panel(Workspace& space) {
    const auto& capture = space.document.state().capture;
    ui::title("Frames");
    if (capture) {
        const auto used = std::ranges::count_if(
            capture->frames, [&](const Frame& frame) { return is_on(space.document.draft.solving, frame); });
        ui::paragraph(
            formatted("{} of {} frames are switched on.", say_count(used), say_count(std::ssize(capture->frames))));
        for (const std::string& note : capture->notes) ui::card(note, ui::colour::warning);
        draw_picked_frame(space, capture->frames[space.frame]);
    } else {
        ui::hint("Gradina picks sharp frames, well spread round the subject.");
    }
    draw_sources(space);
    draw_masks(space);
    if (!capture || capture->left_out.empty()) return;
    ui::heading("Skipped");
    for (const LeftOut& photo : capture->left_out) ui::hint(formatted("{}: {}", photo.name, photo.reason));
}

}  // namespace gradina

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

constexpr std::size_t most_inputs_listed = 6;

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
}

void draw_trim(Workspace& space, const Frame& frame) {
    ImportOptions& options = space.document.draft.importing;
    const Trim before = options.trim_of(frame.clip);
    Trim trim = before;
    const bool trimmed = trim != Trim{};
    const std::string end = trim.to ? formatted("{:.1f} s", *trim.to) : "the end";
    ui::heading("Trim this clip");
    ui::fact(formatted("At {:.1f} s", frame.seconds),
             trimmed ? formatted("using {:.1f} s to {}", trim.from, end) : "using the whole clip");
    const float width = ui::share_of_row(3);
    constexpr double margin = 1e-3;  // so that the frame itself stays in
    if (ui::button("Start here", "Leave out the video before this frame", {.width = width}))
        trim.from = std::max(0.0, frame.seconds - margin);
    ImGui::SameLine();
    if (ui::button("End here", "Leave out the video after this frame", {.width = width}))
        trim.to = frame.seconds + margin;
    ImGui::SameLine();
    if (ui::button("Use all", "Take the trim away", {.width = width, .enabled = trimmed})) trim = {};
    if (trim == before) return;
    options.trims[frame.clip] = trim;
    if (options.trims[frame.clip] == Trim{options.from_seconds, options.to_seconds}) options.trims.erase(frame.clip);
}

// Says whether it is to be taken out.
bool draw_source(const fs::path& path, bool removable) {
    const ui::Area row{ImGui::GetCursorScreenPos(), {ui::share_of_row(), ui::px(30)}};
    if (!removable) {
        ui::hint(path.filename().string());
        ui::tooltip(path.string());
        return false;
    }
    const float width = ui::px(76);
    ui::label({row.corner, row.size - ImVec2{width, 0}}, path.filename().string(), ui::colour::muted);
    ImGui::SetCursorScreenPos({row.end().x - width, row.corner.y});
    ImGui::PushID(path.c_str());
    const bool clicked = ui::button("Remove", "Take it out of the project; the file stays. Trims are undone",
                                    {ui::Emphasis::quiet, width});
    ImGui::PopID();
    return clicked;
}

void draw_sources(Workspace& space) {
    Settings& draft = space.document.draft;
    ui::heading("Capture");
    const std::size_t unlisted = draft.inputs.size() - std::min(most_inputs_listed, draft.inputs.size());
    if (unlisted > 0) ui::hint(formatted("{} files, and:", unlisted));
    for (auto input = draft.inputs.begin() + unlisted; input != draft.inputs.end(); ++input) {
        if (!draw_source(*input, draft.inputs.size() > 1)) continue;
        draft.inputs.erase(input);
        draft.importing.trims.clear();  // the clips are numbered anew
        break;
    }
    if (ui::button("Add a clip or photos…", "More of the same subject, to fill what is thinly covered",
                   {.width = ui::share_of_row()})) {
        space.browser.ask_to_open("Add a video, a photo or a folder of photos", [&draft](const fs::path& path) {
            if (!std::ranges::contains(draft.inputs, full_path(path))) draft.inputs.push_back(full_path(path));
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
        if (capture->frames[space.frame].clip >= 0) draw_trim(space, capture->frames[space.frame]);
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

#include "app/widgets/file_browser.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "app/paths.h"
#include "app/widgets/controls.h"
#include "core/base/format.h"
#include "core/project/project.h"

namespace gradina::ui {
namespace {

namespace fs = std::filesystem;

constexpr const char* popup_name = "File browser";

bool is_folder(const fs::path& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

bool is_there(const fs::path& path) {
    std::error_code ignored;
    return fs::exists(path, ignored);
}

void draw_icon(ImVec2 corner, std::string_view name, bool is_file) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    if (!is_file && name.ends_with(".gradina"))
        return list.AddNgonFilled(corner + px(8.5F, 7), px(8.5F), colour::blue, 6);
    if (is_file) {
        list.AddRect(corner + px(3, 0), corner + px(14, 14), colour::muted, px(2), 0, px(1.2F));
        return;
    }
    list.AddRectFilled(corner + px(0, 1), corner + px(8, 6), colour::accent, px(2));
    list.AddRectFilled(corner + px(0, 3), corner + px(17, 14), colour::accent, px(2));
}

// Says whether it was clicked.
bool draw_row(const std::string& name, bool is_file, bool chosen) {
    const Area row{ImGui::GetCursorScreenPos(), {share_of_row(), px(26)}};
    hotspot(name, row);
    if (chosen || ImGui::IsItemHovered()) {
        ImGui::GetWindowDrawList()->AddRectFilled(row.corner, row.end(), chosen ? colour::chosen : colour::control,
                                                  px(4));
    }
    draw_icon(row.corner + px(8, 6), name, is_file);
    label({row.corner + px(34, 0), row.size - px(38, 0)}, name, colour::text);
    return ImGui::IsItemClicked();
}

}  // namespace

void FileBrowser::ask_to_open(std::string title, OnChoice on_choice) {
    begin(Purpose::open, std::move(title), last_folder_, std::move(on_choice));
}

void FileBrowser::ask_to_save(std::string title, const fs::path& suggestion, OnChoice on_choice) {
    begin(Purpose::save, std::move(title), suggestion.parent_path(), std::move(on_choice));
    name_ = suggestion.filename();
    extension_ = suggestion.extension();
}

void FileBrowser::begin(Purpose purpose, std::string title, const fs::path& folder, OnChoice on_choice) {
    purpose_ = purpose;
    title_ = std::move(title);
    on_choice_ = std::move(on_choice);
    enter(is_folder(folder) ? folder : home_folder());
}

void FileBrowser::enter(const fs::path& folder) {
    folder_ = (folder / "").lexically_normal().parent_path();
    if (purpose_ == Purpose::open) {
        last_folder_ = folder_;
        name_.clear();
    }
    entries_.clear();
    std::error_code failure;
    for (fs::directory_iterator entry(folder_, failure); entry != fs::directory_iterator(); entry.increment(failure)) {
        std::error_code ignored;
        std::string name = entry->path().filename();
        if (!name.starts_with('.')) entries_.push_back({!entry->is_directory(ignored), std::move(name)});
    }
    std::ranges::sort(entries_, [](const Entry& a, const Entry& b) {
        return a.is_file != b.is_file ? b.is_file : strcasecmp(a.name.c_str(), b.name.c_str()) < 0;
    });
    complaint_ = failure ? formatted("Cannot look in this folder: {}.", failure.message()) : "";
}

void FileBrowser::draw() {
    if (on_choice_ && !ImGui::IsPopupOpen(popup_name)) ImGui::OpenPopup(popup_name);
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos(screen / 2, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({std::min(px(780), screen.x - px(24)), std::min(px(520), screen.y - px(24))});
    if (!ImGui::BeginPopupModal(popup_name, nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove)) return;
    title(title_);
    if (button("Up", "The folder that holds this one")) enter(folder_.parent_path());
    label({{item_area().end().x + px(12), item_area().corner.y}, {share_of_row() - px(60), px(30)}}, folder_.string(),
          colour::muted);

    const Area body{ImGui::GetCursorScreenPos(), ImGui::GetContentRegionAvail() - px(0, 62)};
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2{});
    pane("places", {body.corner, {px(150), body.size.y}}, 0, px(0, 4), [this] { draw_places(); });
    pane(folder_.c_str(), {body.corner + px(158, 0), body.size - px(158, 0)}, colour::backdrop, px(4, 4),
         [this] { draw_entries(); });
    ImGui::PopStyleVar();
    ImGui::SetCursorScreenPos({body.corner.x, body.end().y + px(8)});
    draw_footer();
    if (!on_choice_) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

void FileBrowser::draw_places() {
    const fs::path home = home_folder();
    const auto place = [&](const char* name, const fs::path& path) {
        if (is_folder(path) && draw_row(name, false, path == folder_)) enter(path);
    };
    place("Home", home);
    for (const char* name : {"Desktop", "Downloads", "Pictures", "Videos", "Gradina"}) place(name, home / name);
    place("Drives", is_folder("/run/media") ? "/run/media" : "/media");
    place("Computer", "/");
}

void FileBrowser::draw_entries() {
    if (entries_.empty())
        label({ImGui::GetWindowPos(), ImGui::GetWindowSize()}, "This folder is empty", colour::muted, {0.5F, 0.5F});
    std::optional<Entry> opened;
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(entries_.size()), px(26));
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            const Entry& entry = entries_[i];
            if (!draw_row(entry.name, entry.is_file, entry.name == name_)) continue;
            if (entry.is_file || purpose_ == Purpose::open) name_ = entry.name;
            if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) opened = entry;
        }
    }
    if (!opened) return;
    if (!opened->is_file && !is_project(folder_ / opened->name)) {
        enter(folder_ / opened->name);
    } else if (purpose_ == Purpose::open) {
        accept();
    }
}

fs::path FileBrowser::typed_path() const {
    fs::path path = name_.starts_with("~/") ? home_folder() / name_.substr(2) : folder_ / name_;
    const bool has_format =
        path.extension().string().find_first_not_of(".0123456789") != std::string::npos;  // "vase v1.2" has none
    if (purpose_ == Purpose::save && !has_format && !is_folder(path)) path += extension_;
    return path;
}

void FileBrowser::draw_footer() {
    const bool saving = purpose_ == Purpose::save;
    if (std::exchange(wants_keyboard_, false) || ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(share_of_row() - px(246));
    ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, px(7.5F));
    const bool entered =
        ImGui::InputTextWithHint("##name", "A name or a path", &name_, ImGuiInputTextFlags_EnterReturnsTrue);
    ImGui::PopStyleVar();
    landmark("Path");
    wants_keyboard_ = entered;
    const bool folder = is_folder(typed_path());
    const bool replaces = saving && !folder && is_there(typed_path());
    ImGui::SameLine();
    if (button("Never mind", "", {.width = px(100)}) || ImGui::IsKeyPressed(ImGuiKey_Escape)) dismiss();
    ImGui::SameLine();
    const char* verb = replaces                              ? "Replace"
                       : saving                              ? "Save"
                       : folder && !is_project(typed_path()) ? "Use this folder"
                                                             : "Open";
    const bool clicked = button(verb, "", {Emphasis::primary, px(130), !(saving && folder)});
    if (entered && folder && !is_project(typed_path())) {
        enter(typed_path());
        name_.clear();
    } else if (clicked || (entered && !replaces)) {
        accept();
    }
    const Font font(Font::small);
    paragraph(replaces ? "A file of that name is there already." : complaint_, colour::warning);
}

void FileBrowser::accept() {
    if (purpose_ == Purpose::open && !is_there(typed_path())) {
        complaint_ = formatted("There is no \"{}\".", typed_path().string());
    } else if (on_choice_) {
        std::exchange(on_choice_, {})(typed_path());
    }
}

}  // namespace gradina::ui

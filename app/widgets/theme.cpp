#include "app/widgets/theme.h"

#include <implot.h>

#include <algorithm>

#include "app/paths.h"
#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/subprocess.h"

namespace gradina::ui {
namespace {

void paint(ImVec4* colours, ImU32 colour, std::initializer_list<int> parts) {
    for (const int part : parts) colours[part] = ImColor(colour);
}

void paint_widgets(ImVec4* c) {
    paint(c, colour::backdrop, {ImGuiCol_WindowBg});
    paint(c, colour::panel, {ImGuiCol_PopupBg});
    paint(c, 0, {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg});
    paint(c, colour::text, {ImGuiCol_Text});
    paint(c, colour::muted, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabActive});
    paint(c, colour::control, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator});
    paint(c, colour::hovered,
          {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered,
           ImGuiCol_Border, ImGuiCol_ScrollbarGrab});
    paint(c, colour::chosen,
          {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_ScrollbarGrabHovered});
    paint(c, colour::accent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_NavCursor});
    paint(c, faded(colour::accent, 0.35F), {ImGuiCol_TextSelectedBg});
    paint(c, IM_COL32(0, 0, 0, 150), {ImGuiCol_ModalWindowDimBg});
}

void style_plots(float scale) {
    ImPlotStyle& style = ImPlot::GetStyle();
    paint(style.Colors, 0, {ImPlotCol_FrameBg, ImPlotCol_PlotBorder, ImPlotCol_AxisTick, ImPlotCol_AxisBgHovered});
    paint(style.Colors, colour::backdrop, {ImPlotCol_PlotBg});
    paint(style.Colors, colour::control, {ImPlotCol_AxisGrid});
    paint(style.Colors, colour::muted, {ImPlotCol_AxisText, ImPlotCol_InlayText});
    style.PlotPadding = {0, 2 * scale};
    style.LabelPadding = {5 * scale, 3 * scale};
    style.PlotMinSize = {10, 10};
    style.LineWeight = 1.6F * scale;
    style.MinorAlpha = 0;
    style.FitPadding = {0, 0.2F};
}

// The system's own fonts for the scripts that ours lacks, so that any file's name can be read.
std::vector<std::string> fallback_fonts() {
    std::vector<std::string> files;
    const auto take = [&](std::string_view file) {
        const bool is_scalable = file.ends_with(".ttf") || file.ends_with(".ttc") || file.ends_with(".otf");
        if (is_scalable && !std::ranges::contains(files, file)) files.emplace_back(file);
    };
    try {
        for (const char* language : {"ja", "zh-cn", "ko", "ka", "th"})
            run_program({"fc-match", "--format=%{file}\n", formatted("sans:lang={}:variable=false", language)}, take);
    } catch (const Error&) {
        return {};  // there is no fontconfig
    }
    return files;
}

}  // namespace

void load_fonts() {
    const std::vector<std::string> fallbacks = fallback_fonts();
    constexpr float fallback_size = 1.2F * Font::body;  // a size is a line's height, and their lines are taller
    ImFontConfig merged;
    merged.MergeMode = true;
    merged.Flags = ImFontFlags_NoLoadError;
    for (const char* name : {"fonts/Ubuntu-R.ttf", "fonts/Ubuntu-M.ttf"}) {
        const std::filesystem::path path = resource(name);
        if (!exists(path)) throw Error("The font \"{}\" is missing: build Gradina again.", path.string());
        ImGui::GetIO().Fonts->AddFontFromFileTTF(path.c_str(), Font::body);
        for (const std::string& file : fallbacks)
            ImGui::GetIO().Fonts->AddFontFromFileTTF(file.c_str(), fallback_size, &merged);
    }
}

void apply_theme(float scale) {
    ImGuiStyle style;
    style.WindowPadding = {12, 10};
    style.FramePadding = {10, 6};
    style.ItemSpacing = {8, 8};
    style.ItemInnerSpacing = {8, 6};
    style.WindowRounding = style.PopupRounding = 8;
    style.FrameRounding = style.GrabRounding = 5;
    style.ScrollbarSize = style.GrabMinSize = 10;
    style.DisabledAlpha = 0.4F;
    style.HoverFlagsForTooltipMouse = ImGuiHoveredFlags_DelayNormal | ImGuiHoveredFlags_AllowWhenDisabled;
    paint_widgets(style.Colors);
    style.ScaleAllSizes(scale);
    style.FontSizeBase = Font::body;
    style.FontScaleDpi = scale;
    ImGui::GetStyle() = style;
    style_plots(scale);
}

}  // namespace gradina::ui

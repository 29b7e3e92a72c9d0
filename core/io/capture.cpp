#include "core/io/capture.h"

#include <algorithm>

#include "core/base/format.h"
#include "core/io/manifest.h"

namespace gradina {

namespace fs = std::filesystem;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Lens, pinhole, fisheye, k, p)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Frame, name, lens, clip, sharpness, seconds, blurred, masked)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Capture, frames, lenses, left_out, notes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sphere, centre, radius)

constexpr auto manifest_name = "capture.json";

fs::path Capture::photo_path(int frame) const { return folder / formatted("{:05}.jpg", frame); }

fs::path Capture::mask_path(int frame) const { return photo_path(frame).replace_extension(".png"); }

std::string name_list(const std::vector<std::string>& names) {
    const std::size_t shown = std::min<std::size_t>(names.size(), 20);
    std::string list;
    for (std::size_t i = 0; i < shown; ++i) list += formatted("{}\"{}\"", i == 0 ? "" : ", ", names[i]);
    return shown == names.size() ? list : formatted("{} and {} more", list, names.size() - shown);
}

bool is_imported(const fs::path& folder) {
    std::error_code ignored;
    return fs::is_regular_file(folder / manifest_name, ignored);
}

Capture load_capture(const fs::path& folder) {
    return read_manifest(folder / manifest_name, [&](const Json& json) {
        auto capture = json.get<Capture>();
        capture.folder = folder;
        if (json.contains("sphere")) capture.sphere = json["sphere"].get<Sphere>();
        for (std::size_t i = 0; i < capture.frames.size(); ++i) {
            if (json.contains("poses")) capture.frames[i].camera_from_world = json["poses"].at(i).get<Rigid>();
        }
        const auto has_lens = [&](const Frame& frame) { return std::size_t(frame.lens) < capture.lenses.size(); };
        if (capture.frames.empty() || !std::ranges::all_of(capture.frames, has_lens))
            throw_damaged(folder / manifest_name);
        return capture;
    });
}

void save_capture(const Capture& capture) {
    Json json = capture;
    if (capture.sphere) json["sphere"] = *capture.sphere;
    for (const Frame& frame : capture.frames) {
        if (frame.camera_from_world) json["poses"].push_back(*frame.camera_from_world);
    }
    write_json(capture.folder / manifest_name, json);
}

}  // namespace gradina

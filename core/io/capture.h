// An imported capture: the chosen frames, upright and in sRGB, in a folder that needs nothing outside it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/io/lens.h"
#include "core/scene/scene.h"

namespace gradina {

// What the white of a mask marks.
enum class MaskUse { subject, ignore };

// The grey levels of a frame's stored mask. Backdrop is known not to be the subject; what is ignored may hide it.
constexpr int mask_backdrop = 0;
constexpr int mask_ignored = 128;
constexpr int mask_kept = 255;

constexpr int most_capture_frames = 5000;

// About the most that a frame or a view takes on disk.
constexpr std::uintmax_t bytes_per_frame = 2 << 20;

struct Frame {
    std::string name;      // unique; becomes View::name
    int lens = 0;          // index into Capture::lenses
    int clip = -1;         // which video it is from, or -1; the frames of a clip follow each other in time
    double sharpness = 1;  // relative to the median of its clip, or of the photos
    double seconds = 0;    // from the start of its clip
    bool blurred = false;  // far softer than its neighbours, so the solve leaves it out unless it is switched on
    bool masked = false;
    std::optional<Rigid> camera_from_world;  // given by a posed data set, for all frames or none
};

// A photo or frame that is not used. The reason is a phrase, such as "it cannot be decoded".
struct LeftOut {
    std::string name;
    std::string reason;
};

struct Capture {
    std::filesystem::path folder;
    std::vector<Frame> frames;
    std::vector<Lens> lenses;        // at the frames' size; guesses unless the capture is posed
    std::vector<LeftOut> left_out;   // photos that gave no frame
    std::vector<std::string> notes;  // sentences for the user, such as on a soft stretch of video
    std::optional<Sphere> sphere;    // the bounds that a posed data set gives

    [[nodiscard]] bool posed() const { return frames.front().camera_from_world.has_value(); }

    // A JPEG, and for a masked frame a PNG of its size.
    [[nodiscard]] std::filesystem::path photo_path(int frame) const;
    [[nodiscard]] std::filesystem::path mask_path(int frame) const;
};

// For a message: the first few names, quoted, and how many more there are.
std::string name_list(const std::vector<std::string>& names);

// Whether an import into the folder has finished.
bool is_imported(const std::filesystem::path& folder);

Capture load_capture(const std::filesystem::path& folder);

// Writes the manifest, which makes the folder complete.
void save_capture(const Capture& capture);

}  // namespace gradina

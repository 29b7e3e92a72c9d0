// A job as seen from outside at one moment. Nothing in it changes once it is handed out; the large parts are shared
// between snapshots, so a new pointer means new contents.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/mesh/mesh.h"
#include "core/project/history.h"
#include "core/project/settings.h"

namespace gradina {

struct Note {
    std::string text;
    bool failure = false;
};

struct StageStatus {
    bool done = false;
    double seconds = 0;  // wall time, over all sittings
};

// A mesh to draw, in the frame of `region`.
struct Surface {
    static constexpr int enough_views = 8;  // counting stops here

    Region region;
    Box box;
    std::shared_ptr<const Mesh> mesh;
    std::vector<Face> light_faces;            // far fewer faces over the same vertices, if the mesh is heavy
    std::vector<float> views;                 // how many cameras see each vertex, if that was wished for
    std::shared_ptr<const Image> colour_map;  // null without a texture
    std::shared_ptr<const Image> normal_map;
};

// The model as seen through a camera in the world frame. The image may be smaller than the lens says.
struct Render {
    Camera camera;
    Image image;
};

struct Written {
    std::filesystem::path path;
    std::size_t faces = 0;
};

struct Snapshot {
    std::shared_ptr<const Settings> settings;  // null until the project is open
    std::uint64_t commands_handled = 0;
    bool resting = false;  // no command is in hand
    bool closed = false;   // all is saved and the lock is released

    std::optional<Stage> running;
    std::string activity;
    double fraction = 0;
    std::optional<double> seconds_left;
    std::array<StageStatus, stages.size()> statuses;

    std::shared_ptr<const std::vector<Note>> log = std::make_shared<std::vector<Note>>();
    std::string failure;  // why the last command failed, if it did

    std::shared_ptr<const Capture> capture;
    std::shared_ptr<const Solution> solution;  // with the region as guessed
    std::filesystem::path solution_folder;

    TrainTotals totals;
    std::string devices;
    std::shared_ptr<const Performance> performance;  // null until there is a history
    std::shared_ptr<const History> history;
    std::shared_ptr<const Surface> surface;  // as training has it
    std::shared_ptr<const Render> render;

    std::shared_ptr<const Surface> asset;  // the very mesh that an export writes
    std::optional<Written> written;

    StageStatus& status(Stage stage) { return statuses[static_cast<std::size_t>(stage)]; }
    [[nodiscard]] const StageStatus& status(Stage stage) const { return statuses[static_cast<std::size_t>(stage)]; }
};

}  // namespace gradina

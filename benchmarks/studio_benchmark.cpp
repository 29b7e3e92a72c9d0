// How well the real window keeps up. With no argument it uses the sample; `studio_benchmark CAPTURE` times each stage
// of that capture at `draft`, and then each view.
// Mesa's driver that draws nothing stands in for a graphics card, so no rasteriser's time is counted.
#include <ctime>
#include <iostream>

#include "app/paths.h"
#include "core/base/format.h"
#include "core/project/names.h"
#include "tests/support/robot.h"
#include "tests/support/temp_folder.h"
#include "tests/support/virtual_screen.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;

constexpr int many_frames = 2000;
constexpr int heavy_side = 1583;  // vertices along a square of five million faces
constexpr int video_frames = 40;
constexpr double training_seconds = 40;

void print(std::string_view what, double value, std::string_view unit) {
    std::cout << formatted("{:<52}{:8.1f} {}\n", what, value, unit) << std::flush;
}

void print_longest_frame(Robot& robot, std::string_view when) {
    print(formatted("Longest frame, {}", when), 1000 * std::exchange(robot.longest_frame, 0),
          formatted("ms ({:.1f} without waits for a core)", 1000 * std::exchange(robot.longest_own_frame, 0)));
}

void pass(Robot& robot, double seconds) {
    const Stopwatch clock;
    robot.wait_until("time to pass", [&] { return clock.seconds() > seconds; });
}

void time_cancel(Robot& robot, Stage stage, double fraction) {
    robot.wait_until(
        "the stage", [&] { return robot.state().running == stage && robot.state().fraction > fraction; }, 3600);
    const Stopwatch clock;
    robot.document().stop();
    for (; !robot.document().at_rest(); robot.document().refresh())
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    print(formatted("Cancel of {}", name_of(stage)), 1000 * clock.seconds(), "ms");
    robot.document().run({});
}

// The share of the wall time that did not go into training steps.
void time_previews(Robot& robot, const char* mode, double until_progress) {
    robot.click(mode);
    const double trained = robot.state().totals.seconds;
    const Stopwatch clock;
    robot.wait_until("training", [&] { return robot.state().totals.progress > until_progress; }, 3600);
    print(formatted("Training time lost to previews, {}", mode),
          100 * (1 - (robot.state().totals.seconds - trained) / clock.seconds()), "%");
}

void time_idling(Robot& robot) {
    pass(robot, 2);
    const std::clock_t start = std::clock();
    const Stopwatch clock;
    pass(robot, 5);
    print("Idle window", 100.0 * (std::clock() - start) / CLOCKS_PER_SEC / clock.seconds(), "% of a core");
}

// Repeats the frames and views of a closed project, and drops its training.
void inflate(Capture capture, Solution solution, const fs::path& solved) {
    const int frames = static_cast<int>(capture.frames.size());
    for (int i = frames; i < many_frames; ++i) {
        capture.frames.push_back(capture.frames[i % frames]);
        capture.frames.back().name = formatted("copy {}", i);
        fs::create_hard_link(capture.photo_path(i % frames), capture.photo_path(i));
    }
    for (std::size_t i = 0; solution.scene.views.size() < many_frames; ++i)
        solution.scene.views.push_back(solution.scene.views[i]);
    save_capture(capture);
    save_solution(solved, solution);
    fs::remove_all(solved.parent_path() / "train-1");
}

void time_many_frames(Robot& robot) {
    const Snapshot state = robot.state();
    const fs::path folder = robot.document().folder();
    robot.press({"Control_L", "w"});
    inflate(*state.capture, *state.solution, state.solution_folder);
    robot.drop(folder);
    robot.wait_for_rest();
    for (int i = 0; i < 10; ++i) robot.drag("Viewport", {40, 0});
    robot.click("Frames");
    for (int i = 0; i < 30; ++i) robot.press({"Right"});
    print_longest_frame(robot, "2,000 frames and cameras");
}

std::shared_ptr<Mesh> heavy_mesh() {
    auto mesh = std::make_shared<Mesh>();
    for (std::uint32_t y = 0; y < heavy_side; ++y) {
        for (std::uint32_t x = 0; x < heavy_side; ++x) {
            mesh->positions.push_back(Vec3f(x, y, 40 * std::sin(x / 50.0F) * std::sin(y / 70.0F)) / heavy_side);
            const std::uint32_t here = y * heavy_side + x;
            if (x == 0 || y == 0) continue;
            mesh->faces.push_back({here, here - 1, here - heavy_side});
            mesh->faces.push_back({here - heavy_side, here - 1, here - heavy_side - 1});
        }
    }
    mesh->colours.resize(mesh->positions.size());
    compute_normals(*mesh);
    return mesh;
}

// No small capture gives such a mesh, so it is handed straight to the viewport's renderer.
void time_heavy_mesh(const std::shared_ptr<const Solution>& solution) {
    const Shaders shaders;
    Renderer renderer(shaders);
    Drawing drawing{.lens = {950, 440, 660, 660, 475, 220}, .solution = solution, .moving = true};
    drawing.surface = std::make_shared<Surface>(make_surface(heavy_mesh(), {}));
    double longest = 0;
    for (int frame = 0; frame < 100; ++frame) {
        drawing.camera_from_world = Navigation{.distance = 3, .yaw = frame / 20.0}.camera_from_world({});
        const Stopwatch clock;
        renderer.draw(drawing);
        longest = std::max(longest, clock.seconds());
    }
    print("Longest viewport draw, 5 million faces", 1000 * longest, "ms");
    print("Faces drawn while moving", drawing.surface->light_faces.size() / 1000.0, "thousand");
}

void time_stages(Robot& robot) {
    robot.document().draft.training.quality = Quality::draft;
    for (const Stage stage : stages) {
        std::size_t peak = 0;
        const auto is_done = [&] {
            peak = std::max(peak, resident_memory());
            return robot.document().done(stage);
        };
        robot.wait_until(name_of(stage), is_done, 3600);
        print(name_of(stage), robot.state().status(stage).seconds, formatted("s, {:.2f} GB", peak / 1e9));
        print_longest_frame(robot, name_of(stage));
    }
    for (const char* step : {"Frames", "Cameras", "Framing", "Training"}) {
        robot.click(step);
        for (int i = 0; i < 10; ++i) robot.press({"Right"});
    }
    for (const char* mode : {"Colour", "Normals", "Depth", "Wire", "Coverage", "Render", "Photo"}) {
        robot.click(mode);
        pass(robot, 1);
        robot.drag("Viewport", {40, 0});
    }
    print_longest_frame(robot, "every step and view");

    const fs::path folder = robot.document().folder();
    const Stopwatch clock;
    robot.press({"Control_L", "w"});
    robot.drop(folder);
    robot.wait_until("the surface", [&] { return robot.has_project() && robot.state().surface; });
    print("Closing, and opening as far as the surface", clock.seconds(), "s");
}

void time_responses(Robot& robot) {
    robot.document().draft.importing.frames = video_frames;
    robot.document().draft.training.seconds = 3600;
    time_cancel(robot, Stage::import, 0.3);
    time_cancel(robot, Stage::solve, 0.3);
    time_cancel(robot, Stage::train, 0);
    robot.document().draft.training.seconds = robot.state().totals.seconds + training_seconds;
    print_longest_frame(robot, "import and solve");
    time_previews(robot, "Clay", 0.5);
    time_previews(robot, "Render", 0.95);
    print_longest_frame(robot, "training");
    time_cancel(robot, Stage::mesh, 0.3);
    robot.wait_for_rest();
    print_longest_frame(robot, "making the mesh");
    time_idling(robot);
    time_many_frames(robot);
    time_heavy_mesh(robot.state().solution);
}

void run(const fs::path& capture, void (*measure)(Robot&)) {
    const TempFolder home;
    setenv("HOME", home.path().c_str(), 1);
    setenv("XDG_CONFIG_HOME", home.path().c_str(), 1);
    const VirtualScreen screen(1280, 720);
    setenv("GALLIUM_NOOP", "1", 1);
    Robot robot;
    robot.longest_frame = robot.longest_own_frame = 0;  // the first one loads the fonts
    robot.drop(capture);
    robot.wait_until("the project", [&] { return robot.has_project(); });
    measure(robot);
}

}  // namespace
}  // namespace gradina

int main(int count, char** arguments) try {
    gradina::run(count > 1 ? arguments[1] : gradina::sample_video(),
                 count > 1 ? gradina::time_stages : gradina::time_responses);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}

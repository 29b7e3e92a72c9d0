// These drive the real window on a virtual screen. Set GRADINA_SCREENSHOTS to a folder to see what they saw.
#include <gmock/gmock.h>

#include "app/widgets/theme.h"
#include "core/base/files.h"
#include "tests/support/posed_capture.h"
#include "tests/support/robot.h"
#include "tests/support/temp_folder.h"
#include "tests/support/virtual_screen.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr int screen_width = 1000;
constexpr int screen_height = 640;

int count_near(const Image& image, ImU32 colour, int tolerance = 12) {
    const auto close = [=](int value, int shift) {
        return std::abs(value - static_cast<int>(colour >> shift & 255)) <= tolerance;
    };
    return static_cast<int>(std::ranges::count_if(
        image.pixels, [&](const Rgba& p) { return close(p.r, 0) && close(p.g, 8) && close(p.b, 16); }));
}

double share_that_differs(const Image& a, const Image& b) {
    int differing = 0;
    for (std::size_t i = 0; i < a.pixels.size(); ++i) differing += a.pixels[i] == b.pixels[i] ? 0 : 1;
    return static_cast<double>(differing) / a.pixels.size();
}

class StudioTest : public testing::Test {
protected:
    static void SetUpTestSuite() { screen = std::make_unique<VirtualScreen>(screen_width, screen_height); }
    static void TearDownTestSuite() { screen.reset(); }

    void SetUp() override {
        setenv("HOME", home.path().c_str(), 1);
        setenv("XDG_CONFIG_HOME", home.path().c_str(), 1);
        fs::create_directory(home / "gradina");
        write_record(home / "gradina/studio.json",
                     Preferences{.window_width = screen_width, .window_height = screen_height, .dock_height = 170});
        robot.emplace();
    }

    void snap(const char* name) {
        if (const char* folder = std::getenv("GRADINA_SCREENSHOTS"))
            write_image(fs::path(folder) / formatted("{}.png", name), robot->look({{}, {screen_width, screen_height}}));
    }

    // Clear of the toolbar, the axes and the captions.
    Image look_at_subject() { return robot->look({robot->find("Viewport").centre() - ImVec2{80, 80}, {160, 160}}); }

    void cancel_and_go_on(Stage stage, const char* button) {
        robot->wait_until(
            "the stage", [&] { return robot->state().running == stage && robot->state().fraction > 0; }, 300);
        robot->click(button);
        robot->wait_for_rest();
        ASSERT_EQ(robot->studio.complaint(), "");
        ASSERT_FALSE(robot->document().done(stage));
        robot->press({"space"});
    }

    void wait_for_batch(int rays) {
        robot->wait_until("the batch in the plots", [&] {
            const auto& history = robot->state().history;
            return history && history->samples.size() > 2 && history->samples.back().rays_per_batch() == rays;
        });
    }

    // Leaves a long training under way.
    void drop_posed_capture() {
        robot->drop(write_posed_capture(home / "figure"));
        robot->wait_until("the project", [&] { return robot->has_project(); });
        robot->document().draft.training.seconds = 3600;
        robot->wait_until("a surface", [&] { return robot->state().surface != nullptr; });
    }

    void pause() {
        robot->click("Pause");
        robot->wait_for_rest();
    }

    void check_tuning();
    void check_modes();
    void check_framing_and_undo();
    void check_true_size();
    void check_closing();

    static inline std::unique_ptr<VirtualScreen> screen;
    TempFolder home;
    std::optional<Robot> robot;
};

TEST_F(StudioTest, TakesTheSampleFromOneClickToAFileThoughEveryStageIsCancelled) {
    snap("start");
    robot->click("Try the sample");
    robot->wait_until("the project", [&] { return robot->has_project(); });
    robot->document().draft.importing.frames = 50;  // this and the small maps keep the test short
    robot->document().draft.training.seconds = 3600;
    robot->document().draft.exporting.texture_size = 1024;
    cancel_and_go_on(Stage::import, "Cancel");
    cancel_and_go_on(Stage::solve, "Cancel");
    snap("solving");
    cancel_and_go_on(Stage::train, "Pause");
    robot->document().draft.training.seconds = robot->state().totals.seconds + 4;  // the run is refitted
    cancel_and_go_on(Stage::mesh, "Cancel");
    robot->wait_for_rest();
    ASSERT_EQ(robot->document().step(), Step::mesh) << robot->studio.complaint();
    snap("export");
    EXPECT_LT(count_near(look_at_subject(), ui::colour::viewport, 4), 160 * 160 / 2) << "the mesh fills the middle";

    robot->click("Export…");
    snap("save");
    robot->click("Save");
    robot->wait_for_rest();
    EXPECT_EQ(robot->state().written->faces, robot->state().asset->mesh->faces.size());
    EXPECT_THAT(read_file(home / "Gradina/sample.glb"), testing::StartsWith("glTF"));

    robot->click("Cameras");
    snap("cameras");
    EXPECT_GT(count_near(robot->look("Viewport"), ui::colour::blue, 50), 300) << "the frusta";
    robot->click("Frames");
    robot->click("Frame 2");
    robot->click("Use this frame");
    robot->wait_for_rest();
    snap("frames");
    EXPECT_FALSE(robot->state().solution);
    robot->click("Undo");
    robot->wait_for_rest();
    ASSERT_TRUE(robot->document().done(Stage::train));
    ASSERT_FALSE(robot->state().history->scores.empty());
    EXPECT_GT(robot->state().history->scores.back().psnr, 15);

    const std::int64_t iterations = robot->state().totals.iterations;
    robot->click("Training");
    robot->click("Train longer");
    robot->wait_until("more steps", [&] { return robot->state().totals.iterations > iterations; });
    EXPECT_FALSE(robot->document().done(Stage::train));
}

TEST_F(StudioTest, BadDropsAreExplainedAndLeaveNothing) {
    for (const char* name : {"notes %s.txt", "broken.mp4"}) {
        write_atomically(home / name, "no pictures here");
        robot->drop(home / name);
        robot->wait_until("a complaint", [&] { return !robot->studio.complaint().empty() && !robot->has_project(); });
        EXPECT_THAT(robot->studio.complaint(), HasSubstr(name));
        snap("bad drop");
        EXPECT_GT(count_near(robot->look({{}, {screen_width, screen_height}}), ui::colour::bad), 500);
        robot->click("Dismiss");
        robot->wait_until("the folder to go", [&] { return fs::is_empty(home / "Gradina"); }, 10);
    }
    robot->click("Browse…");
    robot->type(home.path().string() + "/nothing.mp4");
    snap("browse");
    robot->click("Open");
    robot->click("Never mind");
    EXPECT_FALSE(robot->has_project());
}

void StudioTest::check_tuning() {
    wait_for_batch(default_rays_per_batch);
    robot->click("Rays per batch", 0.12F);
    wait_for_batch(2048);
    const std::int64_t iterations = robot->state().totals.iterations;
    robot->click("Devices");
    robot->click("CPU, 2 ranks");
    robot->wait_until("two ranks to exchange", [&] { return robot->state().totals.bytes_sent > 0; });
    EXPECT_GT(robot->state().totals.iterations, iterations) << "nothing restarts";
    EXPECT_EQ(robot->state().history->marks.back().label, "cpu:2");
    pause();
    snap("training");
    const ui::Area head = robot->find("Step time plot");
    EXPECT_GT(count_near(robot->look({head.corner + ImVec2{0, 18}, {head.size.x, 90}}), ui::colour::blue, 40), 10);
}

void StudioTest::check_modes() {
    const Image clay = look_at_subject();
    Image before = clay;
    for (const char* mode : {"Colour", "Normals", "Depth", "Wire", "Coverage", "Render", "Photo"}) {
        robot->click(mode);
        robot->wait_until(mode, [&] {
            const Mode shown = robot->studio.workspace()->viewport.mode;
            if (shown == Mode::coverage) return !robot->state().surface->views.empty();
            return shown != Mode::render || (robot->state().render && robot->state().render->image.width > 200);
        });
        Image now = look_at_subject();
        snap(mode);
        EXPECT_GT(share_that_differs(now, before), 0.1) << mode;
        before = std::move(now);
    }
    robot->press({"2"});
    robot->press({"Home"});
    EXPECT_EQ(share_that_differs(look_at_subject(), clay), 0);
    robot->drag("Viewport", {60, 0}, 2);
    EXPECT_GT(share_that_differs(look_at_subject(), clay), 0.1) << "it orbits";
}

void StudioTest::check_framing_and_undo() {
    const std::int64_t iterations = robot->state().totals.iterations;
    robot->click("Framing");
    snap("framing");
    const Region guess = robot->document().framing().region;
    robot->drag("Face +Z", {0, 20});
    robot->wait_for_rest();
    const Region lower = robot->document().framing().region;
    EXPECT_LT(lower.half_size.z, guess.half_size.z);
    EXPECT_NEAR(*lower.ground + lower.half_size.z, *guess.ground + guess.half_size.z, 1e-9) << "floor and ground stay";
    EXPECT_FALSE(robot->state().surface);
    robot->click("Level");
    robot->drag("Ring Z", {30, 0});
    snap("level");
    EXPECT_FALSE(robot->document().framing().region.region_from_world == lower.region_from_world);

    robot->press({"Control_L", "z"});
    EXPECT_TRUE(robot->document().framing().region == lower);
    robot->click("Undo");
    robot->click("Redo");
    EXPECT_TRUE(robot->document().framing().region == lower);
    robot->click("Undo");
    robot->wait_until("the training to be back", [&] { return robot->state().surface != nullptr; });
    EXPECT_EQ(robot->state().totals.iterations, iterations);
}

void StudioTest::check_true_size() {
    robot->click("Size");
    for (const float x : {-15.0F, 15.0F}) robot->click_at(robot->find("Viewport").centre() + ImVec2{x, 0});
    const std::vector<Vec3d> points = robot->studio.workspace()->viewport.measured;
    ASSERT_EQ(points.size(), 2);
    for (const Vec3d& point : points)
        EXPECT_LT(std::abs(synthetic::distance(synthetic::Shape::figure, point.as<float>())), 0.15);
    robot->click("Distance");
    robot->type("5 cm");
    robot->click("Set");
    snap("size");
    EXPECT_DOUBLE_EQ(*robot->document().framing().metres_per_unit * length(points[1] - points[0]), 0.05);
}

void StudioTest::check_closing() {
    robot->drop(home / "gradina/studio.json");
    robot->click("Dismiss");
    robot->drag("Side edge", {40, 0});
    const float edge = robot->find("Side edge").corner.x;
    const std::int64_t paused_at = robot->state().totals.iterations;
    robot->click("Continue");
    robot->wait_until("more steps", [&] { return robot->state().totals.iterations > paused_at; });
    const std::int64_t iterations = robot->state().totals.iterations;

    robot.emplace();
    snap("recent");
    robot->click("figure.gradina");
    robot->wait_for_rest();
    EXPECT_EQ(robot->document().step(), Step::training);
    EXPECT_GE(robot->state().totals.iterations, iterations);
    EXPECT_TRUE(robot->document().framing().metres_per_unit);
    EXPECT_EQ(robot->find("Side edge").corner.x, edge);
    robot->click("Stop and make the mesh");
    robot->wait_for_rest();
    EXPECT_GT(robot->state().asset->mesh->faces.size(), 100);
}

// One project serves all these checks, as making it is most of their cost.
TEST_F(StudioTest, TunesLooksCorrectsClosesAndContinues) {
    drop_posed_capture();
    robot->document().draft.exporting.texture_size = 0;
    check_tuning();
    check_modes();
    check_framing_and_undo();
    check_true_size();
    check_closing();
}

}  // namespace
}  // namespace gradina

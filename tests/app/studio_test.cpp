// These drive the real window on a virtual screen. Set GRADINA_SCREENSHOTS to a folder to see what they saw.
#include <gmock/gmock.h>

#include "app/widgets/theme.h"
#include "core/base/files.h"
#include "tests/support/posed_capture.h"
#include "tests/support/robot.h"
#include "tests/support/temp_folder.h"
#include "tests/support/virtual_screen.h"
#include "tools/video.h"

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
        robot.emplace(std::bind_front(&StudioTest::hold, this));
    }

    void snap(const char* name) {
        if (const char* folder = std::getenv("GRADINA_SCREENSHOTS"))
            write_image(fs::path(folder) / formatted("{}.png", name), robot->look({{}, {screen_width, screen_height}}));
    }

    // Clear of the toolbar, the axes and the captions.
    Image look_at_subject() { return robot->look({robot->find("Viewport").centre() - ImVec2{80, 80}, {160, 160}}); }

    // A stage may be over sooner than a click, so it is held part-way until it is stopped.
    void hold(Stage stage, double fraction, const std::stop_token& stop) const {
        while (stage == held.load() && fraction > 0 && !stop.stop_requested())
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }

    void wait_for_hold() {
        const auto is_held = [&](const Snapshot& now) {
            return *now.settings == robot->document().draft && now.running == held.load() && now.fraction > 0;
        };
        robot->wait_until("the stage", [&] { return is_held(robot->state()); }, 300);
    }

    void cancel_and_go_on(const char* button, std::optional<Stage> next) {
        wait_for_hold();
        robot->click(button);
        robot->wait_for_rest();
        EXPECT_EQ(robot->studio.complaint(), "");
        EXPECT_FALSE(robot->document().done(*held.exchange(next)));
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

    void browse(const char* button, const fs::path& path, const char* verb) {
        robot->click(button);
        robot->type(path.string());
        robot->click(verb);
        robot->wait_for_rest();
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
    void check_flying();
    void check_files();

    static inline std::unique_ptr<VirtualScreen> screen;
    TempFolder home;
    std::atomic<std::optional<Stage>> held;
    std::optional<Robot> robot;
};

TEST_F(StudioTest, TakesTheSampleFromOneClickToAFileThoughEveryStageIsCancelled) {
    snap("start");
    held = Stage::import;
    robot->click("Try the sample");
    robot->wait_until("the project", [&] { return robot->has_project(); });
    wait_for_hold();
    robot->document().draft.importing.frames = 50;  // this and the small maps keep the test short
    robot->document().draft.training.seconds = 3600;
    robot->document().draft.exporting.texture_size = 1024;
    cancel_and_go_on("Cancel", Stage::solve);
    cancel_and_go_on("Cancel", Stage::train);
    snap("solving");
    cancel_and_go_on("Pause", Stage::mesh);
    robot->document().draft.training.seconds = robot->state().totals.seconds + 4;  // the run is refitted
    cancel_and_go_on("Cancel", std::nullopt);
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
    robot->press({"Control_L", "o"});
    robot->click("Never mind");
    EXPECT_FALSE(robot->has_project());
}

TEST_F(StudioTest, LooksIntoARoomThroughItsNearWall) {
    auto walls = std::make_shared<Mesh>();  // at x = 1 and x = -1, facing each other
    walls->positions = {{1, -1, -1}, {1, 0, 1}, {1, 1, -1}, {-1, -1, -1}, {-1, 1, -1}, {-1, 0, 1}};
    walls->faces = {{0, 1, 2}, {3, 4, 5}};
    compute_normals(*walls);
    ASSERT_LT(walls->normals[0].x, 0);
    const Shaders shaders;
    for (const auto& [kind, x] : {std::pair(SceneKind::indoor, -1), {SceneKind::object, 1}}) {
        const Region region{.half_size = {1, 1, 1}};
        auto solution = std::make_shared<Solution>();
        solution->scene.kind = kind;
        solution->scene.region = region;
        const Drawing drawing{{64, 64, 64, 64, 32, 32},
                              Navigation{.distance = 4, .pitch = 0}.camera_from_world(region),
                              region,
                              solution,
                              std::make_shared<Surface>(make_surface(walls, region))};
        Renderer renderer(shaders);
        do renderer.draw(drawing);
        while (renderer.uploading());
        EXPECT_NEAR(renderer.pick(32, 32).value_or(Vec3d{}).x, x, 0.01);
    }
}

TEST_F(StudioTest, TrimsAddsRemovesAndMasksClips) {
    const fs::path clip = home / "\u10d0\u5199.mp4";
    synthetic::write_video(clip, {.views = 12, .width = 160, .height = 120, .samples = 1});
    fs::copy_file(clip, home / "second.mp4");
    const auto frames_of = [&](int number) {
        return std::ranges::count(robot->state().capture->frames, number, &Frame::clip);
    };
    robot->drop(clip);
    robot->wait_until("the project", [&] { return robot->has_project(); });
    robot->wait_for_rest();
    EXPECT_THAT(robot->studio.complaint(), HasSubstr("could be placed")) << "the clip is too small to solve";
    robot->click("Dismiss");
    ASSERT_EQ(frames_of(0), 12);
    EXPECT_TRUE(ImGui::GetIO().Fonts->Fonts[0]->IsGlyphInFont(0x10d0)) << "Georgian, from the system's fonts";

    robot->click("Frame 3");
    robot->click("Start here");
    robot->wait_for_rest();
    EXPECT_EQ(robot->state().capture->frames[0].name, "000002.jpg");
    EXPECT_EQ(robot->studio.workspace()->frame, 0) << "the same picture stays picked";
    robot->click("Frame 4");
    robot->click("End here");
    robot->wait_for_rest();
    EXPECT_EQ(frames_of(0), 4);

    browse("Add a clip or photos…", home / "second.mp4", "Open");
    snap("two clips");
    EXPECT_EQ(frames_of(0), 4);
    EXPECT_EQ(frames_of(1), 12) << "a trim belongs to its own clip";
    robot->click("Remove");
    robot->wait_for_rest();
    EXPECT_EQ(robot->state().settings->inputs, std::vector{clip});

    Image mask(160, 120);
    for (int y = 0; y < mask.height; ++y) {
        for (int x = 0; x < mask.width; ++x)
            mask.at(x, y) = std::hypot(x - 80, y - 60) < 40 ? Rgba{255, 255, 255} : Rgba{0, 0, 0};
    }
    fs::create_directory(home / "masks");
    for (int i = 0; i < 12; ++i) write_image(home / "masks" / formatted("{:06}.png", i), mask);
    browse("Add masks…", home / "masks", "Use this folder");
    const auto tinted = [&] {
        const Image corner = robot->look({robot->find("Photo").corner + ImVec2{10, 10}, {20, 20}});
        return std::ranges::all_of(corner.pixels, [](const Rgba& p) { return p.r > 120 && p.r > p.g + 40; });
    };
    robot->wait_until("the backdrop to be tinted", tinted);
    snap("masks");
    robot->click("Show masks");
    EXPECT_FALSE(tinted());
}

void StudioTest::check_flying() {
    const Navigation& eye = robot->studio.workspace()->viewport.navigation();
    const Region region = robot->document().framing().region;
    const Rigid before = eye.camera_from_world(region);
    const auto moved = [&] { return before * inverse(eye.camera_from_world(region)).translation; };
    robot->hold("Viewport", 3, "w", [&] { return moved().z > 0.05; });
    EXPECT_NEAR(std::hypot(moved().x, moved().y), 0, 1e-6) << "it flies straight ahead";
    robot->press({"Home"});
}

void StudioTest::check_files() {
    robot->click("Save CSV");
    robot->click("Save");
    const std::string numbers = read_file(home / "Gradina/figure.csv");
    EXPECT_GT(std::ranges::count(numbers, '\n'), std::ssize(robot->state().history->samples));

    robot->click("1");
    robot->click("COLMAP");
    robot->wait_for_rest();
    browse("Export…", home / "vase v1.2", "Save");
    snap("written");
    EXPECT_LT(fs::file_size(home / "vase v1.2_LOD1.glb"), fs::file_size(home / "vase v1.2.glb"));
    EXPECT_THAT(read_file(home / "vase v1.2.colmap/images.txt"), HasSubstr("015.png"));
}

void StudioTest::check_tuning() {
    wait_for_batch(default_rays_per_batch);
    robot->click("Rays per batch", 0.12F);
    wait_for_batch(2048);
    robot->click("Performance");
    robot->click("Batches per step", 0.19F);
    wait_for_batch(4096);
    const std::int64_t iterations = robot->state().totals.iterations;
    robot->click("Devices");
    robot->click("CPU, 2 ranks");
    robot->wait_until("two ranks to exchange", [&] { return robot->state().totals.bytes_sent > 0; });
    EXPECT_GT(robot->state().totals.iterations, iterations) << "nothing restarts";
    EXPECT_EQ(robot->state().history->marks.back().label, "cpu:2");
    robot->wait_until("advice on two ranks", [&] {
        const Performance& now = *robot->state().performance;
        return now.devices.size() == 2 && !now.advice.sentence.empty();
    });
    pause();
    snap("performance");
    const Sample last = robot->state().history->samples.back();
    ASSERT_EQ(last.ranks.size(), 2);
    EXPECT_GT(last.ranks[1].times.all_reduce, 0);
    const auto pixels_in = [&](const char* plot, ImU32 colour) {
        const ui::Area head = robot->find(plot);
        return count_near(robot->look({head.corner + ImVec2{0, 18}, {head.size.x, 70}}), colour, 40);
    };
    EXPECT_GT(pixels_in("Step time plot", ui::colour::blue), 10);
    EXPECT_GT(pixels_in("All-reduce plot", ui::colour::accent), 3) << "with one rank its line lies on the axis";
    EXPECT_GT(pixels_in("CPU use plot", ui::colour::good), 3);
    robot->click("Plots");
    snap("training");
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

TEST_F(StudioTest, TrainsAClassicMethodWithItsSettingsAndSwitchesItsExchange) {
    drop_posed_capture();
    robot->click("Neuralangelo");
    robot->wait_for_rest();
    write_atomically(home / "toy.yaml", "model: {render: {rand_rays: 64}}\nwandb_scalar_iter: 100\n");
    browse("Load settings…", home / "toy.yaml", "Open");
    EXPECT_THAT(robot->studio.workspace()->config_remark, HasSubstr("no effect here: wandb_scalar_iter"));
    robot->document().draft.devices = "cpu:2";
    robot->press({"space"});
    wait_for_batch(128);
    const auto bytes = [&] {
        const Sample& last = robot->state().history->samples.back();
        return last.bytes_sent / last.iterations;
    };
    const double sparse = bytes();
    robot->click("Sparse exchange");
    robot->wait_until("the whole gradient in the plots", [&] { return bytes() > 5 * sparse; });
    robot->wait_until("a surface", [&] { return robot->state().surface != nullptr; });
    EXPECT_EQ(robot->state().history->marks.back().label, "dense");
    snap("classic");
}

// One project serves all these checks, as making it is most of their cost.
TEST_F(StudioTest, TunesLooksCorrectsClosesAndContinues) {
    drop_posed_capture();
    robot->document().draft.exporting.texture_size = 0;
    check_tuning();
    check_modes();
    check_flying();
    check_framing_and_undo();
    check_true_size();
    check_closing();
    check_files();
}

}  // namespace
}  // namespace gradina

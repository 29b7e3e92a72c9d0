#include "app/cli/command_line.h"

#include <gmock/gmock.h>

#include <csignal>
#include <numeric>
#include <sstream>
#include <thread>

#include "app/cli/progress_printer.h"
#include "app/devices.h"
#include "core/base/files.h"
#include "core/base/subprocess.h"
#include "core/scene/geometry_json.h"
#include "tests/support/posed_capture.h"
#include "tests/support/temp_folder.h"
#include "tools/video.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::HasSubstr;

class CommandLine : public testing::Test {
protected:
    int run(const std::vector<std::string>& arguments) {
        testing::internal::CaptureStderr();
        const int status = run_command_line(arguments);
        said = testing::internal::GetCapturedStderr();
        return status;
    }

    // In one line, and leaving nothing behind.
    void expect_refusal(const std::vector<std::string>& arguments, const std::string& words) {
        const auto entries = [this] { return std::distance(fs::recursive_directory_iterator(temp.path()), {}); };
        const auto before = entries();
        EXPECT_NE(run(arguments), 0);
        EXPECT_THAT(said, HasSubstr(words));
        EXPECT_EQ(std::ranges::count(said, '\n'), 1) << said;
        EXPECT_EQ(entries(), before) << said;
    }

    json read_json(const char* name) { return json::parse(read_file(temp / name)); }

    TempFolder temp;
    std::string said;
};

std::vector<Vec3d> obj_vertices(const fs::path& path) {
    std::vector<Vec3d> vertices;
    std::istringstream lines(read_file(path));
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with("v ")) continue;
        Vec3d& vertex = vertices.emplace_back();
        std::istringstream(line.substr(2)) >> vertex.x >> vertex.y >> vertex.z;
    }
    return vertices;
}

// A frame and a unit of length that hang on three camera positions, and so are the same in any coordinates.
struct Tripod {
    explicit Tripod(const std::vector<Vec3d>& centres) {
        const Vec3d a = centres[0];
        const Vec3d b = centres[centres.size() / 3];
        const Vec3d c = centres[centres.size() * 2 / 3];
        const Vec3d x = normalized(b - a);
        const Vec3d z = normalized(cross(b - a, c - a));
        axes = {x, cross(z, x), z};
        origin = (a + b + c) / 3.0;
        unit = length(b - a) + length(c - b) + length(a - c);
    }

    [[nodiscard]] Vec3d from(const Tripod& other, const Vec3d& point) const {
        return origin + (other.axes * (point - other.origin)) * axes * (unit / other.unit);
    }

    Mat3d axes{};
    Vec3d origin{};
    double unit = 0;
};

TEST_F(CommandLine, TakesAVideoToAMeshCloseToTheTrueShape) {
    const std::vector<Camera> truth = synthetic::write_video(temp / "a film.mp4");
    ASSERT_EQ(run({"reconstruct", temp / "a film.mp4", "-o", temp / "m.obj", "--quality", "draft", "--texture", "0",
                   "--faces", "all", "--cameras", temp / "c.json", "--report", temp / "r.json"}),
              0)
        << said;
    std::vector<Vec3d> found_centres;
    std::vector<Vec3d> true_centres;
    const json cameras = read_json("c.json");
    for (const json& frame : cameras["frames"]) {
        const json& m = frame["transform_matrix"];
        found_centres.push_back({m[0][3], m[1][3], m[2][3]});
        true_centres.push_back(truth.at(std::stoi(fs::path(frame["file_path"]).stem())).centre());
    }
    const Tripod found(found_centres);
    const Tripod real(true_centres);
    const double pixel = synthetic::pixel_size(synthetic::small_video);
    double error = 0;
    double top = 0;
    int counted = 0;
    for (const Vec3d& vertex : obj_vertices(temp / "m.obj")) {
        const Vec3d point = real.from(found, vertex);
        if (point.z < 0.05) continue;  // the flat base
        error += std::abs(synthetic::distance(synthetic::Shape::figure, point.as<float>())) / pixel;
        top = std::max(top, point.z);
        ++counted;
    }
    ASSERT_GT(counted, 2000);
    RecordProperty("error_px", formatted("{:.2f}", error / counted));
    EXPECT_LT(error / counted, 1) << "the mean distance in pixels";
    EXPECT_GT(top, 0.85) << "the ball on top is there";

    const json report = read_json("r.json");
    for (const char* key : {"import", "solve", "train", "export", "total"}) EXPECT_GT(report["seconds"][key], 0) << key;
    EXPECT_EQ(report["views"]["placed"], found_centres.size());
    EXPECT_GE(report["views"]["total"], found_centres.size());
    EXPECT_GT(report["train"]["rays"], report["train"]["iterations"]);
    EXPECT_EQ(report["train"]["bytes_sent_per_iteration"], 0);
    EXPECT_GT(report["mesh"]["faces"], counted);
    EXPECT_TRUE(fs::exists(temp / "m.gradina/gradina.json"));
}

TEST_F(CommandLine, RunsOneStageAtATimeAndStopsOnCtrlC) {
    const std::string project = temp / "p";
    ASSERT_EQ(run({"import", write_posed_capture(temp / "photos"), "--project", project}), 0) << said;
    EXPECT_EQ(run({"train", project}), 1);
    EXPECT_THAT(said, HasSubstr("solve"));
    ASSERT_EQ(run({"solve", project}), 0) << said;
    {
        const std::jthread user([&](const std::stop_token& stop) {
            while (!fs::exists(temp / "p/import-1/solve-1/train-1") && !stop.stop_requested())
                std::this_thread::yield();
            if (!stop.stop_requested()) kill(getpid(), SIGINT);
        });
        EXPECT_EQ(run({"train", project, "--time", "1h"}), 130);
    }
    ASSERT_EQ(run({"train", project, "--time", "2s"}), 0) << said;
    EXPECT_EQ(run({"export", project, "-o", temp / "m.stl", "--cameras", temp / "photos/transforms.json"}), 1);
    EXPECT_THAT(said, HasSubstr("belongs to the input"));
    ASSERT_EQ(run({"export", project, "-o", temp / "m.stl", "--faces", "2k", "--report", temp / "r.json"}), 0) << said;
    EXPECT_EQ(fs::file_size(temp / "m.stl"), 84 + 50 * read_json("r.json")["mesh"]["faces"].get<int>());
    EXPECT_LE(read_json("r.json")["mesh"]["faces"], 2000);
}

TEST_F(CommandLine, PlaysATimedScriptAndWritesTheTelemetry) {
    const std::string project = temp / "p";
    ASSERT_EQ(run({"import", write_posed_capture(temp / "photos", {.views = 16}), "--project", project}), 0) << said;
    ASSERT_EQ(run({"solve", project}), 0) << said;
    const std::vector<std::string> command{"train",
                                           "--at",
                                           "20%:devices=cpu:2",
                                           project,
                                           "--quality",
                                           "draft",
                                           "--at",
                                           "0s:rays-per-batch=4096",
                                           "--at",
                                           "50%:accumulate=2",
                                           "--telemetry",
                                           temp / "t.csv",
                                           "--report",
                                           temp / "r.json"};
    ASSERT_EQ(run(command), 0) << said;
    const json report = read_json("r.json");
    EXPECT_THAT(report["train"]["devices"], HasSubstr("2 ranks"));
    const std::string table = read_file(temp / "t.csv");
    EXPECT_THAT(table,
                testing::AllOf(HasSubstr("rank1_waiting_ms"), HasSubstr(",4096,"), testing::Not(HasSubstr("nan"))));
    const auto commas = std::count(table.begin(), std::ranges::find(table, '\n'), ',');
    EXPECT_EQ(std::ranges::count(table, ','), commas * std::ranges::count(table, '\n'));
    ASSERT_EQ(run(command), 0) << said;
    EXPECT_FALSE(fs::exists(temp / "p/import-1/solve-1/train-2")) << "the same command finds its work";
}

TEST_F(CommandLine, TrainsUnderMpirunAndOpensTheCheckpointAtAnotherSize) {
    const std::string project = temp / "p";
    ASSERT_EQ(run({"import", write_posed_capture(temp / "photos", {.views = 16}), "--project", project}), 0) << said;
    ASSERT_EQ(run({"solve", project}), 0) << said;
    const auto launch = [&](const char* count, const std::vector<std::string>& arguments) {
        std::vector<std::string> command{GRADINA_MPIRUN, "-launcher", "fork", "-hosts",
                                         "127.0.0.1",    "-n",        count,  GRADINA_PROGRAM};
        command.insert(command.end(), arguments.begin(), arguments.end());
        return run_program(command, [&](std::string_view line) { said += line; }, {},
                           {"MPIR_CVAR_CH4_NETMOD=ucx", "UCX_TLS=self,sm"});
    };
    ASSERT_EQ(launch("2", {"train", project, "--quality", "draft", "--devices", "cpu", "--report", temp / "r.json"}), 0)
        << said;
    EXPECT_THAT(read_json("r.json")["train"]["devices"], HasSubstr("2 ranks"));
    ASSERT_EQ(launch("3", {"export", project, "-o", temp / "m.obj", "--texture", "0", "--frame", "input"}), 0) << said;
    std::vector<double> errors;
    for (const Vec3d& point : obj_vertices(temp / "m.obj")) {
        if (point.z > 0.05)
            errors.push_back(std::abs(synthetic::distance(synthetic::Shape::figure, point.as<float>())));
    }
    ASSERT_GT(errors.size(), 1000);
    EXPECT_LT(std::reduce(errors.begin(), errors.end()) / errors.size(), synthetic::pixel_size({}));

    ASSERT_EQ(launch("2", {"train", project, "--method", "neuralangelo", "--max_iter=3", "--report", temp / "r.json"}),
              0)
        << said;
    EXPECT_GT(read_json("r.json")["train"]["bytes_sent_per_iteration"], 0);
    EXPECT_EQ(launch("2", {"export", project, "-o", temp / "m.ply", "--resolution", "48"}), 0) << said;
}

TEST_F(CommandLine, RunsAnNsTrainLineWithOnlyItsNameChanged) {
    std::istringstream line(
        "train bakedangelo --machine.num-gpus 4 --pipeline.model.level-init 8 --trainer.steps-per-eval-image 5000 "
        "--pipeline.datamanager.train-num-rays-per-batch 512 --pipeline.datamanager.eval-num-rays-per-batch 128 "
        "--pipeline.model.sdf-field.use-appearance-embedding True --pipeline.model.background-color white "
        "--pipeline.model.sdf-field.bias 0.1 --pipeline.model.sdf-field.inside-outside False "
        "--pipeline.model.background-model grid --pipeline.model.sdf-field.log2-hashmap-size 21 "
        "--trainer.max-num-iterations 2 --devices cpu:2 nerfstudio-data --data");
    std::vector<std::string> command{std::istream_iterator<std::string>(line), {}};
    command.insert(command.end(), {write_posed_capture(temp / "yard", {.views = 16}), "--output-dir", temp / "outputs",
                                   "--report", temp / "r.json"});
    ASSERT_EQ(run(command), 0) << said;
    EXPECT_THAT(said, HasSubstr("512 rays on each of 2 devices: 1024 in total"));
    EXPECT_THAT(said, HasSubstr("no effect here: pipeline.datamanager.eval_num_rays_per_batch, "
                                "trainer.steps_per_eval_image."));
    if (gpu_names().size() < 4) {
        EXPECT_THAT(said, HasSubstr("4 GPUs are asked for"));
    }
    EXPECT_EQ(read_json("r.json")["train"]["method"], "bakedangelo");
    EXPECT_EQ(read_json("r.json")["train"]["rays"], 2048);
    EXPECT_TRUE(fs::exists(temp / "outputs/yard.gradina/import-1/solve-1/train-1/checkpoint"));
}

// One step leaves the surface the sphere that it starts as, which shows where the settings have put it.
TEST_F(CommandLine, TakesNeuralangelosConfigurationAndMeshOptions) {
    write_posed_capture(temp / "datasets/toy", {.views = 16});
    json transforms = read_json("datasets/toy/transforms.json");
    transforms.update({{"sphere_center", {0, 0, 0.5}}, {"sphere_radius", 2}});
    write_atomically(temp / "datasets/toy/transforms.json", transforms.dump());
    fs::create_directory(temp / "configs");
    write_atomically(temp / "configs/toy.yaml",
                     "_parent_: projects/neuralangelo/configs/base.yaml\nmax_iter: 500\ndata:\n  root: datasets/toy\n"
                     "  num_workers: 4\n  readjust: {center: [0.1, 0., 0.25], scale: 0.5}\n");
    const std::vector<std::string> command{"train",         "--logdir=" + (temp / "logs/toy").string(),
                                           "--config",      temp / "configs/toy.yaml",
                                           "--show_pbar",   "--max_iter=1",
                                           "--devices=cpu", "--optim.params.lr=1e-8"};
    ASSERT_EQ(run(command), 0) << said;
    EXPECT_THAT(said, HasSubstr("the published defaults apply"));
    EXPECT_THAT(said, HasSubstr("no effect here: data.num_workers, show_pbar."));
    ASSERT_EQ(run(command), 0) << said;
    EXPECT_FALSE(fs::exists(temp / "logs/toy/import-1/solve-1/train-2")) << "the same command finds its work";

    ASSERT_EQ(run({"export", "--config", temp / "configs/toy.yaml", "--checkpoint", temp / "logs/toy/latest.pt",
                   "--output_file", temp / "meshes/m.obj", "--resolution=64", "--block_res=8", "--keep_lcc",
                   "--cameras", temp / "c.json"}),
              0)
        << said;
    const std::vector<Vec3d> vertices = obj_vertices(temp / "meshes/m.obj");
    EXPECT_THAT(vertices.size(), testing::AllOf(testing::Gt(2000), testing::Lt(7000)));
    const auto radius = [](const Vec3d& point) { return length(point - Vec3d{0.1, 0, 0.75}); };
    EXPECT_NEAR(radius(std::ranges::min(vertices, {}, radius)), 0.5, 0.05);
    EXPECT_NEAR(radius(std::ranges::max(vertices, {}, radius)), 0.5, 0.05);
    EXPECT_NEAR(read_json("c.json")["sphere_center"][2].get<double>(), 0.75, 1e-9);
    EXPECT_NEAR(read_json("c.json")["sphere_radius"].get<double>(), 1, 1e-9);
    EXPECT_EQ(read_json("c.json")["fl_x"], read_json("c.json")["frames"][0]["fl_x"]);

    expect_refusal({"train", temp / "logs/toy", "--model.object.sdf.encoding.hashgrid.dict_size=99"}, "from 8 to 24");
    expect_refusal({"train", temp / "logs/toy", "--method", "gradina", "--rays-per-batch", "512"}, "from 1024");
    expect_refusal({"train", "bakedangelo", "blender-data", "--data", temp / "datasets/toy"}, "blender-data");
}

TEST_F(CommandLine, TheDoctorTestsTheLinks) {
    testing::internal::CaptureStdout();
    EXPECT_EQ(run({"doctor"}), 0) << said;
    EXPECT_THAT(testing::internal::GetCapturedStdout(), testing::ContainsRegex("Self-test on .*: passed"));
}

TEST_F(CommandLine, BenchTimesEveryStageAndLeavesNothing) {
    const fs::path photos = write_posed_capture(temp / "photos");
    testing::internal::CaptureStdout();
    EXPECT_EQ(run({"bench", photos, "--quality", "draft"}), 0) << said;
    EXPECT_THAT(testing::internal::GetCapturedStdout(),
                testing::ContainsRegex("16 views.*import +[0-9].*solve +[0-9].*train +[0-9].*export +[0-9]"));
    EXPECT_EQ(std::distance(fs::directory_iterator(temp.path()), {}), 1);
}

TEST_F(CommandLine, RefusesBadCuesAtOnce) {
    for (const char* cue : {"", "10s", "10s:faces=3", "devices=cpu:2", ":devices=cpu", "100%:devices=cpu",
                            "%:devices=cpu", "soon:accumulate=2"})
        expect_refusal({"train", temp / "p", "--at", cue}, "--at");
    expect_refusal({"train", temp / "p", "--at", "1s:accumulate=0"}, "from 1 to 64");
    expect_refusal({"train", temp / "p", "--at", "1s:devices=99"}, "no GPU 99");
}

TEST_F(CommandLine, RefusesBadRequestsAtOnce) {
    const std::string film = temp / "film.mp4";
    const std::string mesh = temp / "m.glb";
    write_atomically(film, "not a film");
    expect_refusal({"reconstruct", film, "-o", mesh}, "film.mp4");
    expect_refusal({"reconstruct", temp / "missing.mp4", "-o", mesh}, "missing.mp4");
    expect_refusal({"reconstruct", film, "-o", temp / "m.blend"}, "blend");
    expect_refusal({"reconstruct", film, "-o", temp / "nowhere/m.glb"}, "nowhere");
    expect_refusal({"reconstruct", film, "-o", mesh, "--report", temp / "nowhere/r.json"}, "r.json");
    expect_refusal({"reconstruct", film, "-o", mesh, "--cameras", temp / "nowhere/c.json"}, "c.json");
    expect_refusal({"reconstruct", film, "-o", mesh, "--project", temp.path()}, "not a Gradina project");
    expect_refusal({"reconstruct", film, "-o", mesh, "--devices", "tpu"}, "tpu");
    expect_refusal({"reconstruct", film, "-o", mesh, "--time", "soon"}, "--time");
    expect_refusal({"reconstruct", film, "-o", mesh, "--rays-per-batch", "3"}, "Rays per batch");
    expect_refusal({"reconstruct", film, "-o", mesh, "--quality", "best"}, "draft|standard|fine");
    expect_refusal({"reconstruct", film, "-o", mesh, "--frames", "1M"}, "At most 5000");
    expect_refusal({"reconstruct", "-o", mesh}, "--sample");
    expect_refusal({"export", temp / "p", "-o", mesh}, "not a Gradina project");
    expect_refusal({"reconstruc"}, "neither a command nor a file");
}

TEST(ProgressPrinter, DrawsABarOnlyOnATerminal) {
    Snapshot snapshot{.running = Stage::train, .activity = "Training", .fraction = 0.5, .seconds_left = 120};
    snapshot.log = std::make_shared<std::vector<Note>>(1, Note{"A note."});
    std::ostringstream terminal;
    std::ostringstream file;
    ProgressPrinter(terminal, 80).print(snapshot);
    ProgressPrinter(file, 0).print(snapshot);
    EXPECT_THAT(terminal.str(), HasSubstr("A note.\n\rtrain  [##########          ]  50%  2 min left, until "));
    EXPECT_EQ(file.str(), "A note.\n");
}

}  // namespace
}  // namespace gradina

#include "app/cli/command_line.h"

#include <CLI/CLI.hpp>
#include <iostream>
#include <ranges>

#include "app/cli/bench.h"
#include "app/cli/classic_arguments.h"
#include "app/cli/doctor.h"
#include "app/cli/option_values.h"
#include "app/cli/run_request.h"
#include "app/launch.h"
#include "app/paths.h"
#include "app/studio.h"
#include "app/wording.h"
#include "core/base/error.h"
#include "core/base/format.h"
#include "core/classic/settings.h"
#include "core/project/names.h"

namespace gradina {
namespace {

constexpr int failure_status = 1;
constexpr int usage_status = 2;

// Adds to a subcommand the options that fill in a request.
class Options {
public:
    Options(CLI::App& command, Request& request) : command_(command), request_(request) {}

    void add_inputs() {
        command_.add_option("input", request_.inputs, "Videos, photos, folders of photos, or one posed data set")
            ->type_name("");
        command_.add_flag("--sample", request_.sample, "Use the sample video that comes with Gradina");
        add("--masks", "DIR", "Masks, named as the photos are",
            [](Settings& s, Text, Text value) { s.importing.masks = full_path(value); });
        add_choice<MaskUse>("--mask-use", "What the white of a mask marks (subject)",
                            [](Settings& s, auto use) { s.importing.mask_use = use; });
        add("--frames", "N", "How many frames to take from video (by the camera's motion)",
            [](Settings& s, Text name, Text value) {
                s.importing.frames = parse_count(name, value);
                s.importing.stride = 0;
            });
        add("--stride,--downsample_rate", "N", "Take every Nth frame of video instead",
            [](Settings& s, Text name, Text value) { s.importing.stride = parse_count(name, value); })
            ->excludes("--frames");
        add("--from", "TIME", "Where in each video to start", [](Settings& s, Text name, Text value) {
            s.importing.from_seconds = parse_duration(name, value);
            s.importing.trims.clear();
        });
        add("--to", "TIME", "Where in each video to end", [](Settings& s, Text name, Text value) {
            s.importing.to_seconds = parse_duration(name, value);
            s.importing.trims.clear();
        });
    }

    void add_solving() {
        add_choice<SceneKind>("--scene,--scene_type", "The kind of scene (detected)",
                              [](Settings& s, auto kind) { s.solving.kind = kind; });
    }

    void add_method() {
        ClassicArguments& classic = request_.classic;
        command_
            .add_option_function<std::string>(
                "--method", [&classic](Text value) { classic.method = parse_choice<MethodKind>("--method", value); },
                "How to learn the surface (gradina)")
            ->type_name(choices_of<MethodKind>());
        command_.add_flag_callback(
            "--full-size", [&classic] { classic.settings[classic::full_size_setting] = "true"; },
            "Keep a classic method's published size, however slow");
        command_.footer("Neuralangelo's and sdfstudio's dotted options are taken too: see docs/neuralangelo.md.");
    }

    // With the options of Neuralangelo's extract_mesh.py, whose mesh is whole and in the cameras' own frame.
    void add_output() {
        CLI::Option* own =
            command_.add_option("-o,--output", request_.outputs.mesh, "The mesh: .glb, .obj, .fbx, .ply or .stl")
                ->type_name("MESH");
        const auto take_whole = [&request = request_](Text path) {
            request.outputs.mesh = path;
            request.makes_output_folder = true;
            request.changes.emplace_back([](Settings& s) {
                s.exporting.frame = ExportFrame::input;
                s.exporting.faces.reset();
                s.exporting.texture_size = 0;
                s.exporting.keep_ground = true;
            });
        };
        command_
            .add_option_function<std::string>("--output_file", take_whole,
                                              "As -o with --frame input --faces all --texture 0 --keep-ground")
            ->type_name("MESH")
            ->excludes(own);
        add_switch("--textured", "As --texture 4k; a PLY has vertex colours either way",
                   [](Settings& s) { s.exporting.texture_size = ExportOptions().texture_size; });
        add_switch("--keep_lcc", "Keep only the largest connected piece",
                   [](Settings& s) { s.exporting.largest_piece = true; });
        add("--resolution", "N", "A classic method's cells across its bounding sphere (512)",
            [](Settings& s, Text name, Text value) { s.meshing.resolution = parse_count(name, value); });
        add("--block_res", "N", "It works on at most N cubed points at a time (64)",
            [](Settings& s, Text name, Text value) { s.meshing.block = parse_count(name, value); });
    }

    void add_training() {
        add_method();
        CLI::Option* quality =
            add_choice<Quality>("--quality", "How long and finely to train (standard)", [](Settings& s, auto value) {
                s.training.quality = value;
                s.training.seconds.reset();
            });
        add("--time", "TIME", "Fit training to a time, such as 90s or 5m", [](Settings& s, Text name, Text value) {
            s.training.seconds = parse_duration(name, value);
        })->excludes(quality);
        for (const Tunable& tunable : tunables)
            add(formatted("--{}", tunable.name), tunable.kind, tunable.help, tunable.apply);
        command_
            .add_option_function<std::vector<std::string>>(
                "--at",
                [&script = request_.script](const std::vector<std::string>& typed) {
                    script.append_range(typed | std::views::transform(parse_cue));
                },
                "Change one of the four above while training runs, as in 30s:devices=0,1 or 50%:rays-per-batch=64k")
            ->type_name("WHEN:OPTION=VALUE")
            ->allow_extra_args(false);
        command_.add_option("--telemetry", request_.telemetry, "Write training's measurements as CSV")
            ->type_name("FILE");
    }

    void add_exporting() {
        const ExportOptions defaults;
        add_output();
        command_
            .add_option("--cameras", request_.outputs.cameras,
                        "Write the cameras in the mesh's frame: a .json, or a folder for a COLMAP model")
            ->type_name("FILE");
        add("--faces", "N|all", formatted("The triangle budget ({})", *defaults.faces),
            [](Settings& s, Text name, Text value) {
                s.exporting.faces = value == "all" ? std::nullopt : std::optional(parse_count(name, value));
            });
        add("--texture", "PIXELS",
            formatted("The side of the maps; 0 gives vertex colours ({})", defaults.texture_size),
            [](Settings& s, Text name, Text value) { s.exporting.texture_size = parse_pixels(name, value); });
        add("--lods", "N", "Further meshes, each with half the faces (0)",
            [](Settings& s, Text name, Text value) { s.exporting.detail_levels = parse_count(name, value); });
        add_choice<ExportFrame>("--frame", "Stood on the ground, or as the input's cameras are (upright)",
                                [](Settings& s, auto frame) { s.exporting.frame = frame; });
        add_choice<ExportPreset>("--preset", "The axes and units of a program (blender)",
                                 [](Settings& s, auto preset) { s.exporting.preset = preset; });
        add("--bake-onto", "MESH", "Bake the maps onto your own mesh, with its own UVs",
            [](Settings& s, Text, Text value) { s.bake_onto = full_path(value); });
        add("--metres-per-unit", "X", "The true size of one unit of the cameras' frame",
            [](Settings& s, Text name, Text value) {
                s.exporting.metres_per_unit = understood(read_positive(value), name, "a number above zero", value);
            });
        command_.add_flag_function(
            "--keep-ground,!--cut-ground",
            [&changes = request_.changes](std::int64_t count) {
                changes.emplace_back([count](Settings& s) { s.exporting.keep_ground = count > 0; });
            },
            "Keep the ground under an object, or cut it off (cut)");
    }

private:
    using Apply = std::function<void(Settings&, Text name, Text value)>;

    // `names` may add other spellings after commas.
    CLI::Option* add(Text names, Text kind, Text help, const Apply& apply) {
        const auto take = [&changes = request_.changes, name = names.substr(0, names.find(',')), apply](Text value) {
            changes.emplace_back([=](Settings& settings) { apply(settings, name, value); });
            try_out(changes.back());
        };
        return command_.add_option_function<std::string>(names, take, help)->type_name(kind);
    }

    void add_switch(Text name, Text help, void (*change)(Settings&)) {
        command_.add_flag_callback(name, [&changes = request_.changes, change] { changes.emplace_back(change); }, help);
    }

    template <Named T>
    CLI::Option* add_choice(Text names, Text help, void (*apply)(Settings&, T)) {
        return add(names, choices_of<T>(), help, [=](Settings& settings, Text option, Text value) {
            apply(settings, parse_choice<T>(option, value));
        });
    }

    CLI::App& command_;
    Request& request_;
};

// A subcommand that runs the stages from `first` to `last`, with their options. If `arguments` call it, it takes the
// classic tools' options out of them.
void add_stages(CLI::App& app, int& status, std::vector<std::string>& arguments, const char* name, const char* help,
                Stage first, Stage last) {
    CLI::App& command = *app.add_subcommand(name, help);
    const auto request = std::make_shared<Request>(Plan{first, last});
    request->from_defaults = first != last;
    const auto covers = [=](Stage stage) { return first <= stage && stage <= last; };
    Options options(command, *request);
    if (covers(Stage::import)) options.add_inputs();
    command
        .add_option(covers(Stage::import) ? "--project" : "project,--project", request->project,
                    "Where the work is kept")
        ->type_name("DIR")
        ->required(last < Stage::train);
    if (covers(Stage::solve)) options.add_solving();
    if (covers(Stage::train)) options.add_training();
    if (covers(Stage::mesh)) options.add_exporting();
    command.add_option("--report", request->report, "Write times and counts as JSON")->type_name("FILE");
    if (last >= Stage::train) {
        command.add_option("--config", request->classic.config, "A Neuralangelo YAML file")->type_name("FILE");
        const auto is_own = [&](Text option) { return command.get_option_no_throw(option) != nullptr; };
        if (!arguments.empty() && arguments[0] == name) request->classic = take_classic_arguments(arguments, is_own);
    }
    command.callback([=, &status] {
        if (last == Stage::mesh && request->outputs.mesh.empty()) throw CLI::RequiredError("--output");
        resolve_classic_arguments(*request);
        if (first == last && request->project.empty()) throw CLI::RequiredError("--project");
        status = run_request(*request);
    });
}

void add_machine_commands(CLI::App& app, int& status) {
    app.add_subcommand("doctor", "Report the devices, the driver and the links, and test them")->callback([&status] {
        status = run_doctor(std::cout);
    });
    CLI::App& command =
        *app.add_subcommand("bench", "Time each stage of a capture, or a project's training; save nothing");
    const auto request = std::make_shared<BenchRequest>();
    command.add_option("input", request->inputs, "A capture (the sample), or a solved project")->type_name("");
    command
        .add_option_function<std::string>(
            "--quality", [request](Text value) { request->quality = parse_choice<Quality>("--quality", value); },
            "How long to train (standard; draft for training alone on the CPU)")
        ->type_name(choices_of<Quality>());
    command.add_flag("--scaling", request->scaling, "Training alone, on one device, then two, four and so on");
    command.add_flag("--pcie-limit", request->pcie_limit, "Slow the links to PCIe's pace beside a fast GPU");
    command.add_option("--devices", request->devices, "What to time (auto)")->type_name("auto|cpu|cpu:N|0,1,...");
    command
        .add_option_function<std::string>(
            "--rays-per-batch",
            [request](Text value) {
                request->options.rays_per_batch = parse_batch("--rays-per-batch", value);
                Settings{.training = request->options}.check();
            },
            "The total over all ranks (auto)")
        ->type_name("N|auto");
    command.callback([request, &status] { status = run_bench(*request, std::cout); });
}

int parse_and_run(std::vector<std::string> arguments) {
    int status = 0;
    CLI::App app("Gradina turns a video or photos into a textured mesh.", "gradina");
    app.set_version_flag("--version", GRADINA_VERSION);
    app.require_subcommand(0, 1);
    std::vector<std::filesystem::path> to_open;
    app.add_option("open", to_open, "A project or a capture to open in the studio")->type_name("");
    add_stages(app, status, arguments, "reconstruct", "Run all stages; the same command again continues", Stage::import,
               Stage::mesh);
    add_stages(app, status, arguments, "import", "Choose frames from a capture", Stage::import, Stage::import);
    add_stages(app, status, arguments, "solve", "Find a project's cameras", Stage::solve, Stage::solve);
    add_stages(app, status, arguments, "train", "Train a project's surface", Stage::train, Stage::train);
    add_stages(app, status, arguments, "export", "Write a project's mesh", Stage::mesh, Stage::mesh);
    add_machine_commands(app, status);
    try {
        std::ranges::reverse(arguments);  // CLI11 takes them from the back
        app.parse(arguments);
        if (app.get_subcommands().empty()) return run_studio(to_open);
        return status;
    } catch (const CLI::Success& shown) {
        return app.exit(shown);
    } catch (const CLI::ParseError& error) {
        std::cerr << error.what() << "; see --help.\n";
        return usage_status;
    }
}

}  // namespace

int run_command_line(std::vector<std::string> arguments) {
    try {
        const Launch launch;
        return launch.leads() ? parse_and_run(std::move(arguments)) : launch.follow();
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return failure_status;
    }
}

}  // namespace gradina

#include "tests/support/parsers.h"

#include <zip.h>

#include <fstream>
#include <ranges>

#include "app/cli/classic_arguments.h"
#include "app/cli/option_values.h"
#include "app/wording.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/classic/methods.h"
#include "core/cpu/cpu_ranks.h"
#include "core/io/given_cameras.h"
#include "core/project/method_settings.h"
#include "core/project/records.h"
#include "core/solve/solution.h"
#include "core/train/ball_scene.h"
#include "core/train/checkpoint_file.h"
#include "core/train/orders.h"
#include "tests/support/temp_folder.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;
using Samples = std::vector<std::string>;

const fs::path& scratch() {
    static const TempFolder folder;
    return folder.path();
}

fs::path file_with(const fs::path& name, std::string_view bytes) {
    fs::create_directories((scratch() / name).parent_path());
    std::ofstream(scratch() / name, std::ios::binary) << bytes;
    return scratch() / name;
}

std::string saved(const char* name) { return read_file(fs::path(GRADINA_SAVED_PROJECT) / name); }

template <class... Values>
std::string packed(const Values&... values) {
    return (std::string(bytes_of(values)) + ...);
}

void use_cameras(PosedSet set) {
    static const fs::path present = file_with("photo", "");
    for (SourcePhoto& photo : set.photos) photo.path = present;
    drop_unusable(set.photos);
    for (const SourcePhoto& photo : set.photos) fit_lens(photo, 640, 480);
}

// The cameras' file comes before this mark, and the images' after it.
const char* const between_files = "@@";

void read_colmap(std::string_view bytes, const std::string& type) {
    const std::size_t mark = std::min(bytes.find(between_files), bytes.size());
    file_with(formatted("{0}/cameras.{0}", type), bytes.substr(0, mark));
    use_cameras(read_colmap_model(
        file_with(formatted("{0}/images.{0}", type), bytes.substr(std::min(mark + 2, bytes.size()))).parent_path()));
}

Samples colmap_text_samples() {
    return {
        "# Cameras\n1 OPENCV 640 480 500 501 320 240 0.1 -0.01 0 0\r\n2 RADIAL_FISHEYE 64 48 50 32 24 0.1 0\n@@"
        "1 1 0 0 0 0.5 0 4 1 a b.jpg\n1.5 2.5 -1\n2 0.7 0.7 0 0 1e-1 2 3 2 c\\d.jpg\n\n"};
}

Samples colmap_binary_samples() {
    return {packed(1UL, 1U, 2U, 640UL, 480UL, 500.0, 320.0, 240.0, 0.1) + between_files +
            packed(1UL, 1U, 1.0, 0.0, 0.0, 0.0, 0.5, 0.0, 4.0, 1U, "a.jpg", 1UL, 1.5, 2.5, -1L)};
}

Samples transforms_samples() {
    return {R"({"camera_angle_x": 0.7, "sphere_center": [0, 0, 1], "sphere_radius": 2, "aabb_range": [1], "frames": [
        {"file_path": "a\\b", "mask_path": "m.png", "transform_matrix": [[1,0,0,0],[0,1,0,0],[0,0,1,4],[0,0,0,1]]},
        {"file_path": "c", "w": 640, "h": 480, "fl_x": 500, "fl_y": 501, "cx": 320, "k1": 0.1, "is_fisheye": true,
         "camera_model": "OPENCV", "distortion_params": [0,0,0,0,0,0], "transform_matrix": [[1,0,0,NaN],[0,1,0,0],[0,0,1,4]]}]})",
            R"({"width": 640, "height": 480, "has_foreground_mask": true, "pairs": "p.txt",
        "scene_box": {"aabb": [[-1,-1,-1],[1,1,1]], "collider_type": "box", "radius": 1}, "frames": [
        {"rgb_path": "a.png", "foreground_mask": "m.png", "camtoworld": [[1,0,0,0],[0,1,0,0],[0,0,1,4],[0,0,0,1]],
         "intrinsics": [[500,0,320],[0,500,240]]}]})"};
}

// The archive is libzip's to parse, and the matrix in it ours.
void read_matrix(std::string_view bytes) {
    const fs::path path = scratch() / "cameras.npz";
    zip_t* archive = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    zip_file_add(archive, "world_mat_0.npy", zip_source_buffer(archive, bytes.data(), bytes.size(), 0), 0);
    zip_close(archive);
    use_cameras(read_neus(path, {{"a.png"}}));
}

Samples matrix_samples() {
    return {"?NUMPY..v.{'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }\n" +
                packed(500.F, 0.F, 320.F, 1.F, 0.F, 500.F, 240.F, 2.F, 0.F, 0.F, 1.F, 3.F),
            "?NUMPY..v.{'descr': '<f8', 'fortran_order': True, 'shape': (4, 4), }\n" +
                packed(500., 0., 0., 0., 0., 500., 0., 0., 320., 240., 1., 0., 1., 2., 3., 1.)};
}

void use_settings(const MethodSettings& given, MethodKind method) {
    Settings settings;
    change_method(settings.training, method);
    take_method_settings(given, settings.training);
    settings.check();
}

void read_yaml(std::string_view bytes) {
    file_with("base.yaml", "max_iter: 500\n");
    use_settings(read_config(file_with("config.yaml", bytes)).settings, MethodKind::neuralangelo);
}

Samples yaml_samples() {
    return {R"(_parent_: base.yaml
shared: &shared {hidden_dim: 64}
model:
    object:
        sdf:
            mlp: {<<: *shared, inside_out: True, num_layers: 1}
            encoding: {levels: 8, hashgrid: {dict_size: 21, dim: 4}, coarse2fine: {enabled: True, step: 5000}}
    render: {rand_rays: 512, num_samples: {coarse: 64}}
optim: {params: {lr: 1e-3}, sched: {two_steps: [300000, 400000]}}
data: {root: ., readjust: {center: [0., 0., 1.], scale: 2}}
)"};
}

// The first byte says which kind of file follows.
void read_project_file(std::string_view bytes) {
    if (bytes.empty()) return;
    const auto file = [&](const char* name) { return file_with(name, bytes.substr(1)); };
    if (bytes[0] == 'm') read_record<Manifest>(file("record.json")).settings.check();
    if (bytes[0] == 'w') read_record<Work>(file("record.json"));
    if (bytes[0] == 'p') read_record<Preferences>(file("record.json"));
    if (bytes[0] == 'h') std::ignore = read_record<History>(file("record.json")).csv();
    if (bytes[0] == 'c') load_capture(file("capture.json").parent_path());
    if (bytes[0] == 's') load_solution(file("solution.json").parent_path());
}

Samples project_samples() {
    return {'m' + saved("gradina.json"),
            'w' + saved("import-1/work.json"),
            R"(p{"recent": ["/a"], "browsed": "/b", "window_width": 1280, "scale": 1.5})",
            'h' + saved("import-1/solve-1/train-1/history.json"),
            'c' + saved("import-1/result/capture.json"),
            's' + saved("import-1/solve-1/result/solution.json")};
}

const Scene& tiny_scene() {
    static const Scene scene = ball_scene(12, 24);
    return scene;
}

// The checksum is made to fit, or nothing would get past it. The first byte is the method.
void read_checkpoint(std::string_view bytes) {
    if (bytes.empty()) return;
    static const OpenRanks cpu = cpu_ranks(1, 1);
    const auto kind = static_cast<MethodKind>(static_cast<unsigned char>(bytes[0]) % 3);
    const std::string_view body = bytes.substr(1);
    const fs::path file = file_with("checkpoint", std::string(body) + packed(checksum(body)));
    std::ignore = make_any_method(kind, tiny_scene(), std::move(cpu.open({0})[0]), {})->reopening(file);
}

Samples checkpoint_samples() {
    const MethodSettings smallest{{"model.object.sdf.encoding.hashgrid.dict_size", "10"},
                                  {"pipeline.model.sdf_field.log2_hashmap_size", "10"}};
    Samples samples;
    for (const MethodKind kind : {MethodKind::gradina, MethodKind::neuralangelo, MethodKind::bakedangelo}) {
        TrainOptions options{.seconds = 1};
        change_method(options, kind);
        take_method_settings(smallest, options);
        Training training(tiny_scene(), options, cpu_ranks(1, 1), make_any_method);
        training.start({});
        training.save(scratch() / "sound");
        const std::string file = read_file(scratch() / "sound");
        samples.push_back(static_cast<char>(kind) + file.substr(0, file.size() - sizeof(std::uint64_t)));
    }
    return samples;
}

// A word to a line. The last one is a cue.
void read_words(std::string_view bytes) {
    std::vector<std::string> words{"train"};
    for (const auto word : std::views::split(bytes, '\n')) words.emplace_back(word.begin(), word.end());
    for (const std::string& word : words) {
        say_duration(read_duration(word).value_or(0));
        say_count(read_count(word).value_or(0));
        say_length(read_length(word).value_or(1) * read_positive(word).value_or(1));
    }
    const std::string cue = words.back();
    const ClassicArguments taken =
        take_classic_arguments(words, [](const std::string& name) { return name == "--time"; });
    use_settings(taken.settings, taken.method.value_or(MethodKind::neuralangelo));
    parse_cue(cue);
}

Samples word_samples() {
    return {
        "bakedangelo\n--pipeline.model.level-init\n8\n--pipeline.model.sdf-field.bias\n0.1\n"
        "--pipeline.model.background-color\nwhite\nnerfstudio-data\n--time\n1h30m\n2.5m:devices=cpu:2",
        "--data.readjust.center=[0,0,1]\n--model.appear_embed.enabled!\n--max_iter=50_000\n--\n1.5M\n12.5 "
        "cm\n1e-3\n50%:rays-per-batch=64k"};
}

}  // namespace

const std::vector<Parser>& all_parsers() {
    static const std::vector<Parser> parsers{
        {"colmap-text", [](std::string_view bytes) { read_colmap(bytes, "txt"); }, colmap_text_samples},
        {"colmap-binary", [](std::string_view bytes) { read_colmap(bytes, "bin"); }, colmap_binary_samples},
        {"transforms",
         [](std::string_view bytes) { use_cameras(read_transforms(file_with("transforms.json", bytes))); },
         transforms_samples},
        {"numpy", read_matrix, matrix_samples},
        {"yaml", read_yaml, yaml_samples},
        {"project", read_project_file, project_samples},
        {"checkpoint", read_checkpoint, checkpoint_samples},
        {"words", read_words, word_samples}};
    return parsers;
}

}  // namespace gradina

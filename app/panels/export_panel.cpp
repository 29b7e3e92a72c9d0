#include <algorithm>
#include <array>
#include <cmath>

#include "app/panels/workspace.h"
#include "app/paths.h"
#include "app/widgets/controls.h"
#include "app/wording.h"
#include "core/base/format.h"
#include "core/io/mesh_frame.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;

constexpr double least_slider_faces = 1000;
constexpr double all_faces = 4e6;  // the end of the slider

constexpr std::array<ui::Option, 5> formats{
    {{"GLB", "One file with its textures: for Blender, game engines and the web"},
     {"OBJ", "With a material file and pictures beside it"},
     {"FBX", "For Maya, Unreal and Unity"},
     {"PLY", "For scanning tools"},
     {"STL", "The shape alone, for printing"}}};
constexpr std::array extensions{".glb", ".obj", ".fbx", ".ply", ".stl"};

constexpr std::array<ui::Option, 4> presets{{{"Blender", "In metres, with the axes that Blender's importers expect"},
                                             {"Unreal", "Z up, in centimetres, with a DirectX normal map"},
                                             {"Unity", "Y up, in metres"},
                                             {"Print", "Z up, in millimetres"}}};

constexpr std::array<ui::Option, 5> textures{
    {{"None", "Colour is kept at the vertices"}, {"1K"}, {"2K"}, {"4K"}, {"8K"}}};
constexpr std::array texture_sizes{0, 1024, 2048, 4096, 8192};

constexpr const char* more_levels = "Levels of detail: further files, each with half the triangles of the one before";
constexpr std::array<ui::Option, 5> detail_levels{
    {{"No LODs", "Only the one mesh"}, {"1", more_levels}, {"2", more_levels}, {"3", more_levels}, {"4", more_levels}}};

constexpr std::array<ui::Option, 3> camera_formats{
    {{"No cameras", "Only the mesh is written"},
     {"JSON", "Also write the cameras beside the mesh, in its frame, as a transforms.json for NeRF and splat tools"},
     {"COLMAP", "Also write the cameras beside the mesh, in its frame, as a folder with a COLMAP model"}}};
constexpr std::array camera_endings{"", ".transforms.json", ".colmap"};

void draw_size(const Document& document, const Vec3f& size) {
    ExportOptions options = document.draft.exporting;
    if (options.frame == ExportFrame::input) return ui::fact("Size", "in the cameras' own units");
    if (!options.metres_per_unit) options.metres_per_unit = document.framing().metres_per_unit;
    ui::fact("Size", say_size(size.as<double>() * metres_per_unit_of(size, options)));
    ui::tooltip("Width, depth and height");
    if (!options.metres_per_unit) ui::hint("A stand-in: set the true size under Framing.");
}

void draw_summary(Document& document) {
    const Snapshot& state = document.state();
    if (state.asset) {
        ui::fact("Triangles", say_count(std::ssize(state.asset->mesh->faces)));
        draw_size(document, state.asset->box.size());
        if (state.written)
            ui::card(formatted("Saved as {}", state.written->path.filename().string()), ui::colour::good);
    } else if (state.running == Stage::mesh) {
        ui::fact("Making the mesh", formatted("{:.0f}%", std::floor(100 * state.fraction)));
        ui::hint(state.activity);
    } else if (!state.history) {
        ui::hint("The mesh appears here after training, just as it will be written.");
    } else if (ui::button("Show the mesh", "Make it from the surface as it is now", {.width = ui::share_of_row()})) {
        document.run({Stage::mesh, Stage::mesh});
    }
}

void draw_mesh_options(ExportOptions& options) {
    ui::heading("Mesh");
    double faces = options.faces.value_or(all_faces);
    if (ui::slider("Triangle budget", options.faces ? say_count(*options.faces) : "keep all", faces, least_slider_faces,
                   all_faces, "Detail that the triangles lose goes into the normal map")) {
        const double step = std::pow(10, std::floor(std::log10(faces))) / 2;
        options.faces = faces > 0.85 * all_faces ? std::nullopt : std::optional<int>(step * std::round(faces / step));
    }
    ui::toggle("Keep the ground", options.keep_ground,
               "Otherwise an object is cut from its ground and given a flat base");
    const ui::Font font(14);
    ui::choose_index("levels", detail_levels, options.detail_levels);
    ui::heading("Texture");
    int index = static_cast<int>(std::ranges::find(texture_sizes, options.texture_size) - texture_sizes.begin());
    if (ui::choose_index("texture", textures, index)) options.texture_size = texture_sizes[index];
}

void draw_classic_options(Settings& settings) {
    if (settings.training.method == MethodKind::gradina) return;
    ui::heading("Surface");
    if (double cells = settings.meshing.resolution;
        ui::slider("Resolution", say_count(settings.meshing.resolution), cells, 64, 4096,
                   "Cells across the bounding sphere, in which the network is sampled"))
        settings.meshing.resolution = 1 << std::lround(std::log2(cells));
    ui::toggle("Largest piece only", settings.exporting.largest_piece, "Drop all that is not joined to it");
}

void draw_own_mesh(Workspace& space) {
    fs::path& remade = space.document.draft.bake_onto;
    const ui::ButtonStyle style{.width = ui::share_of_row()};
    if (!remade.empty()) {
        ui::fact("Baked onto", remade.filename().string());
        if (ui::button("Use Gradina's mesh again", "", style)) remade.clear();
    } else if (ui::button("Bake onto my own mesh…", "Bring back an export that you have retopologised and unwrapped",
                          style)) {
        space.browser.ask_to_open("Choose a mesh with UVs",
                                  [&remade](const fs::path& path) { remade = full_path(path); });
    }
}

void draw_file_options(Workspace& space) {
    ui::heading("File");
    {
        const ui::Font font(14);
        ui::choose_index("format", formats, space.format);
        if (!holds_textures(static_cast<MeshFormat>(space.format)))
            ui::hint(static_cast<MeshFormat>(space.format) == MeshFormat::ply
                         ? "PLY has vertex colours, and no textures."
                         : "STL has no colour.");
        ui::choose("preset", presets, space.document.draft.exporting.preset);
    }
    ExportFrame& frame = space.document.draft.exporting.frame;
    bool upright = frame == ExportFrame::upright;
    if (ui::toggle("Stand it upright", upright,
                   "With its pivot under its base. Otherwise it keeps the cameras' own frame and units")) {
        frame = upright ? ExportFrame::upright : ExportFrame::input;
    }
    const ui::Font font(14);
    ui::choose("cameras", camera_formats, space.cameras);
}

}  // namespace

void ask_to_export(Workspace& space) {
    const auto& written = space.document.state().written;
    fs::path suggestion = written ? written->path : space.document.folder();
    space.browser.ask_to_save(
        "Export the mesh", suggestion.replace_extension(extensions[space.format]), [&space](const fs::path& path) {
            const fs::path cameras =
                space.cameras == CameraFormat::none
                    ? fs::path()
                    : fs::path(path).replace_extension(camera_endings[static_cast<std::size_t>(space.cameras)]);
            space.document.run({Stage::mesh, Stage::mesh, Outputs{path, cameras}});
        });
}

void draw_export_panel(Workspace& space) {
    ui::title("Export");
    draw_summary(space.document);
    draw_mesh_options(space.document.draft.exporting);
    draw_classic_options(space.document.draft);
    draw_file_options(space);
    draw_own_mesh(space);
}

}  // namespace gradina

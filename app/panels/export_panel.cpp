#include <algorithm>
#include <array>
#include <cmath>

#include "app/panels/workspace.h"
#include "app/paths.h"
#include "app/widgets/controls.h"
#include "app/wording.h"
#include "core/base/format.h"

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

constexpr std::array<ui::Option, 4> presets{{{"Blender", "Sets the axes, the units and the normal map's green channel"},
                                             {"Unreal", "Sets the axes, the units and the normal map's green channel"},
                                             {"Unity", "Sets the axes, the units and the normal map's green channel"},
                                             {"Print", "Z up, in millimetres"}}};

constexpr std::array<ui::Option, 5> textures{
    {{"None", "Colour is kept at the vertices"}, {"1K"}, {"2K"}, {"4K"}, {"8K"}}};
constexpr std::array texture_sizes{0, 1024, 2048, 4096, 8192};

constexpr std::array<ui::Option, 5> detail_levels{{{"No LODs", "Only the one mesh"}, {"1"}, {"2"}, {"3"}, {"4"}}};

void draw_summary(Document& document) {
    const Snapshot& state = document.state();
    if (state.asset) {
        const Surface& asset = *state.asset;
        const auto metres = document.draft.exporting.metres_per_unit ? document.draft.exporting.metres_per_unit
                                                                     : document.framing().metres_per_unit;
        ui::fact("Triangles", say_count(std::ssize(asset.mesh->faces)));
        ui::fact("Size", metres ? say_size(asset.box.size().as<double>() * *metres) : "not set: see Framing");
        ui::tooltip("Width, depth and height");
        if (state.written) ui::card(formatted("Saved as {}", state.written->path.string()), ui::colour::good);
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
        ui::choose("preset", presets, space.document.draft.exporting.preset);
    }
    ExportFrame& frame = space.document.draft.exporting.frame;
    bool upright = frame == ExportFrame::upright;
    if (ui::toggle("Stand it upright", upright,
                   "With its pivot under its base. Otherwise it keeps the cameras' own frame and units")) {
        frame = upright ? ExportFrame::upright : ExportFrame::input;
    }
    ui::toggle("Write the cameras too", space.with_cameras, "As a transforms.json beside the mesh, in the same frame");
}

}  // namespace

void ask_to_export(Workspace& space) {
    const auto& written = space.document.state().written;
    fs::path suggestion = written ? written->path : space.document.folder();
    space.browser.ask_to_save(
        "Export the mesh", suggestion.replace_extension(extensions[space.format]), [&space](const fs::path& path) {
            const fs::path cameras =
                space.with_cameras ? fs::path(path).replace_extension(".transforms.json") : fs::path();
            space.document.run({Stage::mesh, Stage::mesh, Outputs{path, cameras}});
        });
}

void draw_export_panel(Workspace& space) {
    ui::title("Export");
    draw_summary(space.document);
    draw_mesh_options(space.document.draft.exporting);
    draw_file_options(space);
    draw_own_mesh(space);
}

}  // namespace gradina

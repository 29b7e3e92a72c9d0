// What a user can ask of an export.
#pragma once

#include <optional>

namespace gradina {

enum class ExportFrame {
    upright,  // stood on the ground, with the origin under the middle of its base
    input,    // the frame and units of the solve or of the given cameras, whatever the preset
};

// Sets an upright asset's axes and units, and the normal map's green channel.
enum class ExportPreset { blender, unreal, unity, print };

constexpr int least_faces = 100;
constexpr int least_texture_size = 64;
constexpr int most_texture_size = 8192;
constexpr int most_detail_levels = 6;

struct ExportOptions {
    std::optional<int> faces = 100'000;  // the most triangles; none keeps them all
    int texture_size = 4096;             // the maps' side in pixels; 0 gives vertex colours instead
    int detail_levels = 0;               // further meshes, each with half the faces of the one before
    ExportFrame frame = ExportFrame::upright;
    ExportPreset preset = ExportPreset::blender;
    bool keep_ground = false;
    std::optional<double> metres_per_unit;  // the true size of a world unit, where the user has set one
    bool largest_piece = false;             // drops all other connected pieces

    // Throws an Error that names a value out of range.
    void check() const;
};

}  // namespace gradina

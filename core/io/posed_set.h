// Data sets that come with their cameras. Each reader throws an Error that names the file, and the line if it has any.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/io/lens.h"
#include "core/scene/scene.h"

namespace gradina {

// A reader stops here. Import takes fewer still.
constexpr std::size_t most_listed_photos = 100'000;

struct GivenCamera {
    // A width of 0 stands for the photo's size. Then a cx of 0 stands for its centre, and if `relative` is set the
    // focal lengths are in picture widths.
    Lens lens;
    bool relative = false;
    Rigid camera_from_world;
};

struct SourcePhoto {
    std::string name;
    std::filesystem::path path;  // need not exist
    std::filesystem::path mask;  // the data set's own, black where the photo is not to be used; may be empty
    std::optional<GivenCamera> camera;
};

struct PosedSet {
    std::vector<SourcePhoto> photos;
    std::vector<std::filesystem::path> files;  // those that the cameras came from
    std::vector<std::string> notes;
    std::optional<Sphere> sphere;  // round what is to be reconstructed
};

// The transforms.json of nerfstudio, instant-ngp, Neuralangelo or the NeRF Blender scenes, or sdfstudio's
// meta_data.json.
PosedSet read_transforms(const std::filesystem::path& file);

// A folder of cameras.bin and images.bin, or of their text forms. The photos' paths are relative.
PosedSet read_colmap_model(const std::filesystem::path& folder);

// NeuS's or IDR's cameras .npz, for photos in the order of their names.
PosedSet read_neus(const std::filesystem::path& file, std::vector<SourcePhoto> photos);

}  // namespace gradina

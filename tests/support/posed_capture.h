#pragma once

#include <filesystem>

#include "core/base/format.h"
#include "core/io/picture.h"
#include "core/io/transforms.h"
#include "tools/synthetic/scene.h"

namespace gradina {

// Writes photos of a known shape with their transforms.json: the quickest input that goes through every stage.
inline std::filesystem::path write_posed_capture(const std::filesystem::path& folder,
                                                 const synthetic::Shoot& shoot = {
                                                     .views = 16, .width = 200, .height = 150}) {
    std::filesystem::create_directories(folder);
    std::vector<NamedCamera> cameras;
    for (const View& view : synthetic::make_scene(shoot).views) {
        cameras.push_back({formatted("{:03}.png", cameras.size()), view.camera});
        write_image(folder / cameras.back().name, *view.image);
    }
    write_transforms(folder / "transforms.json", cameras);
    return folder;
}

}  // namespace gradina

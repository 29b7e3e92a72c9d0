// A solved folder: cameras, views without lens distortion, tie points, kind and region. It needs nothing outside it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/io/capture.h"
#include "core/scene/scene.h"

namespace gradina {

struct Solution {
    Scene scene;                    // the views' images are null
    int total_views = 0;            // the frames that were tried; scene.views are those placed
    std::vector<LeftOut> left_out;  // the frames of the capture that have no view
    double reprojection_error = 0;  // the mean, in pixels
    double coverage = 0;            // how far round the subject or the room the views go, in degrees
    bool thin = false;              // the views leave much unseen, and the verdict says so
    std::string verdict;            // a sentence or two for the user
};

// Whether a solve into the folder has finished.
bool is_solved(const std::filesystem::path& folder);

// Quick: reads no pixels.
Solution load_solution(const std::filesystem::path& folder);

Scene load_scene(const std::filesystem::path& folder);

// Atomic, and makes the folder complete.
void save_solution(const std::filesystem::path& folder, const Solution& solution);

// A view's JPEG, and the PNG of its alpha.
std::filesystem::path view_path(const std::filesystem::path& folder, int view);
std::filesystem::path view_mask_path(const std::filesystem::path& folder, int view);

}  // namespace gradina

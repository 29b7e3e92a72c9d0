#include "core/solve/solution.h"

#include <algorithm>

#include <opencv2/core/mat.hpp>

#include "core/base/format.h"
#include "core/base/thread_pool.h"
#include "core/io/manifest.h"
#include "core/io/pixels.h"
#include "core/scene/scene_json.h"

namespace gradina {

namespace fs = std::filesystem;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Solution, scene, total_views, left_out, reprojection_error, coverage, thin, verdict)

constexpr auto manifest_name = "solution.json";

bool is_solved(const fs::path& folder) {
    std::error_code ignored;
    return fs::is_regular_file(folder / manifest_name, ignored);
}

Solution load_solution(const fs::path& folder) {
    return read_manifest(folder / manifest_name, [&](const Json& json) {
        auto solution = json.get<Solution>();
        solution.scene.region.ground = ground_in(json);
        const Vec3d& half = solution.scene.region.half_size;
        const auto can_see = [](const View& view) { return view.camera.lens.fx > 0 && view.camera.lens.fy > 0; };
        if (solution.scene.views.empty() || !std::ranges::all_of(solution.scene.views, can_see) ||
            std::min({half.x, half.y, half.z}) <= 0)
            throw_damaged(folder / manifest_name);
        return solution;
    });
}

Scene load_scene(const fs::path& folder) {
    Scene scene = load_solution(folder).scene;
    parallel_for(static_cast<int>(scene.views.size()), [&](int i) {
        const cv::Mat colour = read_colour(view_path(folder, i));
        const cv::Mat alpha = read_grey(view_mask_path(folder, i));
        const Pinhole& lens = scene.views[i].camera.lens;
        if (colour.size() != cv::Size(lens.width, lens.height) || alpha.size() != colour.size())
            throw_damaged(view_path(folder, i));
        scene.views[i].image = std::make_shared<Image>(to_image(colour, alpha));
    });
    return scene;
}

void save_solution(const fs::path& folder, const Solution& solution) {
    Json json = solution;
    if (solution.scene.region.ground) json["ground"] = *solution.scene.region.ground;
    write_json(folder / manifest_name, json);
}

fs::path view_path(const fs::path& folder, int view) { return folder / formatted("{:05}.jpg", view); }

fs::path view_mask_path(const fs::path& folder, int view) { return view_path(folder, view).replace_extension(".png"); }

}  // namespace gradina

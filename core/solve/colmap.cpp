#include "core/solve/colmap.h"

#include <algorithm>
#include <cstdlib>

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/subprocess.h"
#include "core/base/system.h"
#include "core/io/draft_folder.h"
#include "core/io/posed_set.h"
#include "core/solve/colmap_input.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;
using Options = std::vector<std::pair<std::string, std::string>>;

// On a full disk COLMAP aborts or cuts its files short, and neither it nor SQLite says why.
constexpr std::uintmax_t least_space = 1 << 20;

// `to_place` is the number of frames, for a mapper's progress.
void run_colmap(const std::string& command, const Options& options, const DraftFolder& scratch,
                const Progress& progress, int to_place = 0) {
    std::vector<std::string> words{colmap_program(), command};
    for (const auto& [name, value] : options) words.push_back(formatted("--{}={}", name, value));
    std::string last_line;
    bool found_nothing = false;
    int placed = 0;
    const auto on_line = [&](std::string_view line) {
        constexpr std::string_view count = "num_reg_frames=";
        if (const auto at = line.find(count); at != std::string_view::npos) {
            placed = std::max(placed, std::stoi(std::string(line.substr(at + count.size()))));
            progress.advance(static_cast<double>(placed) / to_place, "Placing cameras");
        }
        found_nothing |= line.ends_with("failed to create sparse model");
        if (!line.empty()) last_line = line;
    };
    // Its own threads do the parallel work; those of its maths libraries would only spin.
    const int status =
        run_program(words, on_line, progress.stop_token(), {"OPENBLAS_NUM_THREADS=1", "OMP_NUM_THREADS=1"});
    scratch.require_space(least_space);
    if (status != 0 && !found_nothing)
        throw Error("COLMAP's {} stopped with status {}: {:.200}", command, status, last_line);
}

Bundle with_cameras(Bundle bundle, const PosedSet& model) {
    bundle.points.clear();
    for (Shot& shot : bundle.shots) shot.camera_from_world.reset();
    for (const SourcePhoto& photo : model.photos) {
        Shot& shot = bundle.shots.at(std::stoi(photo.name));
        shot.camera_from_world = photo.camera->camera_from_world;
        bundle.lenses[shot.lens] = photo.camera->lens;
    }
    return bundle;
}

// The bundle is adjusted afterwards with all its points, so the mapper needs only to get close.
Options mapper_options(const Mapping& mapping) {
    const bool careful = mapping.careful;
    return {{"Mapper.random_seed", "1"},
            {"Mapper.num_threads", std::to_string(core_count())},
            {"Mapper.extract_colors", "0"},
            {"Mapper.max_num_models", "3"},
            {"Mapper.min_model_size", "3"},
            {"Mapper.init_num_trials", careful ? "30" : "10"},
            {"Mapper.init_min_num_inliers", careful ? "40" : "60"},
            {"Mapper.init_min_tri_angle", careful ? "6" : "12"},
            {"Mapper.abs_pose_min_num_inliers", careful ? "15" : "20"},
            {"Mapper.ba_refine_extra_params", mapping.plain_lens ? "0" : "1"},
            {"Mapper.ba_local_max_refinements", "1"},
            {"Mapper.ba_local_max_num_iterations", careful ? "15" : "5"},
            {"Mapper.ba_local_function_tolerance", "0.001"},
            {"Mapper.ba_global_frames_ratio", careful ? "1.2" : "1.6"},
            {"Mapper.ba_global_points_ratio", careful ? "1.2" : "1.6"},
            {"Mapper.ba_global_max_refinements", careful ? "2" : "1"},
            {"Mapper.ba_global_max_num_iterations", careful ? "30" : "15"},
            {"Mapper.ba_global_function_tolerance", "0.0001"}};
}

}  // namespace

std::string colmap_program() {
    if (const char* chosen = std::getenv("GRADINA_COLMAP")) return chosen;
    std::error_code ignored;
    const fs::path own = resource("solver/bin/colmap");
    return fs::exists(own, ignored) ? own.string() : "colmap";
}

Bundle map_frames(const Bundle& unplaced, const std::vector<Track>& tracks, const Mapping& mapping,
                  const fs::path& scratch, const Progress& progress) {
    const DraftFolder draft(fs::absolute(scratch));
    const fs::path database = draft.path() / "database.db";
    run_colmap("database_creator", {{"database_path", database}}, draft, progress);
    try {
        fill_database(database, unplaced, tracks);
    } catch (const Error&) {
        draft.require_space(least_space);
        throw;
    }
    Options options = mapper_options(mapping);
    options.insert(options.end(),
                   {{"database_path", database}, {"image_path", draft.path()}, {"output_path", draft.path()}});
    const auto unseen = std::ranges::count_if(tracks_by_frame(tracks, unplaced.shots.size()), std::ranges::empty);
    run_colmap("mapper", options, draft, progress, static_cast<int>(std::ssize(unplaced.shots) - unseen));

    PosedSet largest;
    for (const fs::directory_entry& entry : fs::directory_iterator(draft.path())) {
        if (!entry.is_directory()) continue;
        if (PosedSet model = read_colmap_model(entry); model.photos.size() > largest.photos.size())
            largest = std::move(model);
    }
    return with_cameras(unplaced, largest);
}

Bundle adjust_bundle(const Bundle& bundle, bool free_centre, const fs::path& scratch, const Progress& progress) {
    const DraftFolder draft(fs::absolute(scratch));
    write_text_model(draft.path(), bundle);
    run_colmap("bundle_adjuster",
               {{"input_path", draft.path()},
                {"output_path", draft.path()},
                {"BundleAdjustment.max_num_iterations", "15"},
                // With more frames, an exact step takes their cube.
                {"BundleAdjustment.max_num_images_direct_sparse_cpu_solver", "200"},
                {"BundleAdjustment.max_linear_solver_iterations", "50"},
                {"BundleAdjustment.function_tolerance", "0.0001"},
                {"BundleAdjustment.refine_principal_point", free_centre ? "1" : "0"}},
               draft, progress);
    return with_cameras(bundle, read_colmap_model(draft.path()));
}

}  // namespace gradina

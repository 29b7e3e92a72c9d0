#include "core/project/previews.h"

#include <meshoptimizer.h>

#include <algorithm>

#include "core/mesh/extract.h"
#include "core/mesh/visibility.h"

namespace gradina {
namespace {

// Shares of training time, which add up to less than a tenth.
constexpr double picture_share = 0.07;
constexpr double surface_share_beside_render = 0.02;
constexpr double score_share = 0.01;
constexpr double most_credit = 0.1;

constexpr std::size_t light_face_count = 250'000;
constexpr int coarsest_shrink = 8;
constexpr SurfaceDetail preview_detail{.resolution = 192};

// A classic method takes a hundred times as long over a pixel.
int pixels_per_strip(const TrainingRun& run) {
    return run.work().settings.training.method == MethodKind::gradina ? 1 << 14 : 1 << 11;
}

std::vector<Face> lighten(const Mesh& mesh) {
    if (mesh.faces.size() < 2 * light_face_count) return {};
    std::vector<Face> faces(mesh.faces.size());
    const std::size_t corners =
        meshopt_simplifySloppy(faces.front().data(), mesh.faces.front().data(), 3 * faces.size(), &mesh.positions[0].x,
                               mesh.positions.size(), sizeof(Vec3f), 3 * light_face_count, 1.0F);
    return {faces.begin(), faces.begin() + static_cast<std::ptrdiff_t>(corners / 3)};
}

}  // namespace

Surface make_surface(std::shared_ptr<const Mesh> mesh, const Region& region) {
    Surface surface{region, bounds(mesh->positions)};
    surface.light_faces = lighten(*mesh);
    surface.mesh = std::move(mesh);
    return surface;
}

void Previews::wish(const Wish& wish) {
    if (wish.coverage && !wish_.coverage) surface_ = {};
    wish_ = wish;
    render_.stale = true;
    shrink_ = coarsest_shrink;
    rows_done_ = 0;
}

void Previews::reset() {
    surface_ = render_ = {};
    score_ = {.stale = false};  // a run that is only reopened has its scores already
    wish(wish_);
}

void Previews::earn(double seconds) {
    const auto pay = [seconds](Task& task, double share) {
        task = {true, std::min(task.credit + share * seconds, most_credit)};
    };
    const double surface_share = wish_.render ? surface_share_beside_render : picture_share;
    pay(surface_, surface_share);
    pay(render_, picture_share - surface_share);
    pay(score_, score_share);
    picture_is_current_ = false;
}

bool Previews::serve(TrainingRun& run, bool thrifty) {
    const auto attempt = [thrifty](Task& task, const auto& work) {
        if (!task.stale || (thrifty && task.credit < 0)) return false;
        const Stopwatch clock;
        task.stale = false;
        work();
        if (thrifty) task.credit -= clock.seconds();
        return true;
    };
    const auto score = [&] {
        if (const std::optional<double> psnr = run.training().held_out_psnr()) run.score(*psnr);
    };
    return attempt(surface_, [&] { extract(run); }) || (wish_.render && attempt(render_, [&] { render_strip(run); })) ||
           attempt(score_, score);
}

void Previews::extract(const TrainingRun& run) {
    auto mesh = std::make_shared<Mesh>(extract_surface(run.training().surface(preview_detail)));
    auto surface = std::make_shared<Surface>(make_surface(std::move(mesh), run.scene().region));
    if (wish_.coverage) {
        const std::vector<int> views = count_views(*surface->mesh, run.scene(), Surface::enough_views, 1, {});
        surface->views.assign(views.begin(), views.end());
    }
    board_.post([&](Snapshot& state) { state.surface = std::move(surface); });
}

// The picture is made in strips, so that commands and training never wait long, and again at twice the size once it is
// whole.
void Previews::render_strip(const TrainingRun& run) {
    Camera camera = in_region_frame(*wish_.render, run.scene().region);
    camera.lens =
        camera.lens.resized(std::max(1, camera.lens.width / shrink_), std::max(1, camera.lens.height / shrink_));
    if (rows_done_ == 0) {
        picture_ = Image(camera.lens.width, camera.lens.height);
        picture_is_current_ = true;
    }
    camera.lens.cy -= rows_done_;
    camera.lens.height = std::clamp(pixels_per_strip(run) / picture_.width, 1, picture_.height - rows_done_);
    std::ranges::copy(run.training().render(camera).pixels, &picture_.at(0, rows_done_));
    rows_done_ += camera.lens.height;

    render_.stale = rows_done_ < picture_.height || shrink_ > 1 || !picture_is_current_;
    if (rows_done_ < picture_.height) return;
    auto render = std::make_shared<Render>(*wish_.render, std::move(picture_));
    board_.post([&](Snapshot& state) { state.render = std::move(render); });
    rows_done_ = 0;
    shrink_ = std::max(1, shrink_ / 2);
}

}  // namespace gradina

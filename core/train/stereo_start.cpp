#include "core/train/stereo_start.h"

#include "core/train/held_out.h"
#include "core/train/knob.h"
#include "core/train/photo_set.h"
#include "core/train/sources.h"
#include <fstream>

namespace gradina {
namespace {

using namespace kernels;

constexpr int most_views = 64;
constexpr int views_per_launch = 8;  // so that progress shows, and a cancel is heard
constexpr std::string_view activity = "Finding the first shape";

DepthMaps maps_of(const at::Tensor& planes) { return {quads_of(planes), static_cast<int>(planes.size(1))}; }

at::Tensor match_planes(const PhotoSet& photos, const at::Tensor& sources, const LatticeFrame& frame, const Rank& rank,
                        const Progress& progress) {
    const int rounds = static_cast<int>(KNOB(stereo_rounds, 8));
    const int items = photos.most_blocks(stereo_block);
    const Collective& ranks = *rank.collective;
    const int first = photos.count() * ranks.rank() / ranks.size();
    const int end = photos.count() * (ranks.rank() + 1) / ranks.size();
    at::Tensor before = zeros_on(rank.backend->device(), {photos.count(), items, 4});
    at::Tensor after = before.clone();
    before.slice(0, first, end).select(2, 3).fill_(no_match);
    for (int round = 0; round < rounds; ++round) {
        for (int view = first; view < end; view += views_per_launch) {
            progress.advance((round + static_cast<double>(view - first) / (end - first)) / rounds, activity);
            rank.backend->run(MatchPlanes{photos.on_device(), data_of<Source>(sources), frame.extent(), maps_of(before), maps_of(after), view, round},
                              std::min(views_per_launch, end - view), items);
        }
        std::swap(before, after);
    }
    rank.collective->all_reduce(floats_of(before));
    return before;
}

}  // namespace

Bricks stereo_start(const Scene& scene, const LatticeFrame& frame, const Rank& rank, const Progress& progress) {
    Backend& backend = *rank.backend;
    const int count = static_cast<int>(scene.views.size());
    std::vector<int> views = spread_views(count, most_views);
    for (const int view : held_out_views(count)) std::erase(views, view);
    const PhotoSet photos(scene, views, frame, KNOB(stereo_ppv, 1.5F), backend.device());
    const at::Tensor sources = upload(choose_sources(photos.views(), {}, frame.extent(), KNOB(source_angle, 12)), backend.device());
    const at::Tensor matched = match_planes(photos, sources, frame, rank, progress.part(0, 0.9));
    const at::Tensor confirmed = matched.clone();
    backend.run(ConfirmPlanes{photos.on_device(), data_of<Source>(sources), maps_of(matched), maps_of(confirmed), KNOB(worst_mismatch, 0.5F), KNOB(tolerance, 0.7F), KNOB(agree, 2)},
                photos.count(), photos.most_blocks(stereo_block));
    progress.advance(0.9, activity);
    if (KNOB(dump, 0) > 0) {
        std::ofstream out("/tmp/work/lead/depth.pgm");
        const Blocks b(photos.views()[0], 2);
        out << "P5 " << b.columns << " " << b.rows * 6 << " 255\n";
        for (int v : {0, photos.count() / 3, photos.count() * 2 / 3}) for (const auto& t : {matched, confirmed})
            for (int i = 0; i < b.count(); ++i) { auto q = quads_of(t)[v * t.size(1) + Blocks(photos.views()[v], 2).holding(b.centre<float>(i))]; out.put(char(q.w >= 2 ? 0 : std::clamp(q.x * photos.views()[v].reach * 150 + 30, 0.F, 255.F))); }
    }

    Bricks bricks = Bricks::everywhere(frame, backend.device());
    const at::Tensor values = bricks.values().slice(0, first_stored_slot);
    backend.run(FuseDepths{photos.on_device(), photos.count(), maps_of(confirmed), data_of<Vec3i>(bricks.positions()) + first_stored_slot,
                           quads_of(values), KNOB(enclosed, 0) > 0, KNOB(free_weight, 0.5F), KNOB(hidden_weight, 0.01F), KNOB(hidden_cap, 0.2F), KNOB(sure, 0.15F)},
                static_cast<int>(values.size(0)), brick_points);
    bricks.follow_surface();
    return bricks;
}

}  // namespace gradina

#include "core/train/stereo_start.h"

#include "core/math/spread.h"
#include "core/train/fusion.h"
#include "core/train/held_out.h"
#include "core/train/photo_set.h"
#include "core/train/sources.h"

namespace gradina {
namespace {

using namespace kernels;

constexpr int most_views = 80;
constexpr double stereo_pixels_per_voxel = 1.5;
constexpr float stereo_degrees = 10;  // between a view and its best sources
constexpr int views_per_launch = 8;   // so that progress shows, and a cancel is heard
constexpr std::string_view activity = "Finding the first shape";

DepthMaps maps_of(const at::Tensor& planes) { return {quads_of(planes), static_cast<int>(planes.size(1))}; }

at::Tensor match_planes(const PhotoSet& photos, const at::Tensor& sources, const LatticeFrame& frame, Backend& backend,
                        const Exchange& exchange, const Progress& progress) {
    constexpr int rounds = 8;
    const int items = photos.most_blocks(stereo_block);
    const auto [first, end] = exchange.own_parts(photos.count());
    at::Tensor before = zeros_on(backend.device(), {photos.count(), items, 4});
    at::Tensor after = before.clone();
    before.slice(0, first, end).select(2, 3).fill_(no_match);
    for (int round = 0; round < rounds; ++round) {
        for (int view = first; view < end; view += views_per_launch) {
            progress.advance((round + static_cast<double>(view - first) / (end - first)) / rounds, activity);
            backend.run(MatchPlanes{photos.on_device(), data_of<Source>(sources), frame.extent(), maps_of(before),
                                    maps_of(after), view, round},
                        std::min(views_per_launch, end - view), items);
        }
        std::swap(before, after);
    }
    exchange.share_parts(before);
    return before;
}

}  // namespace

Bricks stereo_start(const Scene& scene, const LatticeFrame& frame, Backend& backend, const Exchange& exchange,
                    const Progress& progress) {
    const int count = static_cast<int>(scene.views.size());
    std::vector<int> views = even_spread(count, most_views);
    for (const int view : held_out_views(count)) std::erase(views, view);
    const PhotoSet photos(scene, views, frame, stereo_pixels_per_voxel, backend.device());
    const at::Tensor sources =
        upload(choose_sources(photos.views(), {}, frame.extent(), stereo_degrees, sources_per_view), backend.device());
    const at::Tensor matched = match_planes(photos, sources, frame, backend, exchange, progress.part(0, 0.9));
    const at::Tensor confirmed = matched.clone();
    backend.run(ConfirmPlanes{photos.on_device(), data_of<Source>(sources), maps_of(matched), maps_of(confirmed)},
                photos.count(), photos.most_blocks(stereo_block));
    progress.advance(0.9, activity);
    return fuse_depths(photos, maps_of(confirmed), frame, scene.kind, backend, exchange);
}

}  // namespace gradina

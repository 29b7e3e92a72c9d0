#include "core/mesh/paint.h"

#include "core/mesh/parallel.h"
#include "core/mesh/topology.h"

namespace gradina {
namespace {

constexpr std::string_view colouring = "Colouring from the photos";
constexpr int depth_rays = 8'000'000;  // over all photos
constexpr std::size_t jury_size = 12;  // the photos that decide what a point's colour should be about

struct Candidate {
    float score;
    std::uint16_t photo;
    Vec3f colour{};

    [[nodiscard]] float brightness() const { return (colour.x + colour.y + colour.z) / 3; }
};

void keep_best(std::vector<Candidate>& candidates, std::size_t count) {
    std::ranges::sort(candidates, std::greater{}, &Candidate::score);
    candidates.resize(std::min(count, candidates.size()));
}

// A highlight is brighter than most views of a point, and something in the way just differs.
void mark_down_outliers(std::vector<Candidate>& jury) {
    std::ranges::sort(jury, {}, &Candidate::brightness);
    float undecided = 0;
    for (const Candidate& candidate : jury) undecided += std::sqrt(candidate.score) / 2;
    const Candidate usual =
        *std::ranges::find_if(jury, [&](const Candidate& c) { return (undecided -= std::sqrt(c.score)) <= 0; });
    for (Candidate& candidate : jury) {
        const float glare = std::max(candidate.brightness() - usual.brightness(), 0.0F) / 20;
        const float difference = length(candidate.colour - usual.colour) / 70;
        const float oddness = glare * glare + difference * difference;
        candidate.score /= 1 + oddness * oddness;
    }
}

}  // namespace

Paint::Paint(const Mesh& mesh, const Tracer& tracer, const Scene& scene, const Progress& progress)
    : shares_(mesh.positions.size()), colours_(mesh.colours) {
    std::vector<std::optional<PaintView>> photos(scene.views.size());
    for_each_item(photos.size(), progress.part(0, 0.4), colouring, [&](std::size_t view) {
        photos[view].emplace(scene.views[view], scene.region, tracer,
                             std::max<int>(depth_rays / photos.size(), 50'000));
    });
    for (std::optional<PaintView>& photo : photos) photos_.push_back(std::move(*photo));
    even_out(photos_, mesh);
    for_each_item(shares_.size(), progress.part(0.4, 1), colouring,
                  [&](std::uint32_t vertex) { choose_photos(vertex, mesh.positions[vertex], mesh.normals[vertex]); });
    spread_into_unseen(mesh);
}

void Paint::choose_photos(std::uint32_t vertex, const Vec3f& point, const Vec3f& normal) {
    thread_local std::vector<Candidate> candidates;
    candidates.clear();
    for (std::size_t photo = 0; photo < photos_.size(); ++photo) {
        const float score = photos_[photo].quality(point, normal);
        if (score > 0) candidates.push_back({score, static_cast<std::uint16_t>(photo)});
    }
    if (candidates.empty()) return;
    keep_best(candidates, jury_size);
    for (Candidate& candidate : candidates) candidate.colour = photos_[candidate.photo].colour(point);
    mark_down_outliers(candidates);

    // Each weighs what it scores above the best one left out, so a photo fades out before it drops out.
    keep_best(candidates, shares_per_vertex + 1);
    const float bar = candidates.size() > shares_per_vertex ? 0.99F * candidates.back().score : 0;
    keep_best(candidates, shares_per_vertex);
    float total = 0;
    for (const Candidate& candidate : candidates) total += candidate.score - bar;
    Vec3f colour{};
    for (std::size_t i = 0; i < candidates.size(); ++i) {
        const float weight = (candidates[i].score - bar) / total;
        shares_[vertex][i] = {candidates[i].photo, static_cast<std::uint16_t>(weight * whole)};
        colour += candidates[i].colour * weight;
    }
    colours_[vertex] = as_rgba(colour);
}

// Outwards from the seen vertices, each unseen one takes the mean of its coloured neighbours. Further rounds blur the
// streaks that this leaves.
void Paint::spread_into_unseen(const Mesh& mesh) {
    const VertexFaces at(mesh);
    std::vector<std::uint32_t> order;
    std::vector<bool> queued(colours_.size());
    for (std::uint32_t vertex = 0; vertex < queued.size(); ++vertex) {
        queued[vertex] = shares_[vertex][0].weight > 0;
        if (queued[vertex]) order.push_back(vertex);
    }
    std::vector<bool> coloured = queued;
    const std::size_t seen = order.size();
    for (std::size_t i = 0; i < order.size(); ++i) {
        for (const std::uint32_t face : at[order[i]]) {
            const std::uint32_t next = after(mesh.faces[face], order[i], 2);
            if (!queued[next]) order.push_back(next);
            queued[next] = true;
        }
    }
    for (int round = 0; round < 12; ++round) {
        for (const std::uint32_t vertex : std::span(order).subspan(seen)) {
            Vec3f sum{};
            float count = 0;
            for (const std::uint32_t face : at[vertex]) {
                const std::uint32_t next = after(mesh.faces[face], vertex);
                sum += coloured[next] ? as_vector(colours_[next]) : Vec3f{};
                count += coloured[next] ? 1 : 0;
            }
            colours_[vertex] = as_rgba(sum / count);
            coloured[vertex] = true;
        }
    }
}

Rgba Paint::colour(const Face& face, const Vec3f& weights, const Vec3f& point) const {
    std::array<std::pair<std::uint16_t, float>, std::size_t{3} * shares_per_vertex> mix;
    auto* end = mix.begin();
    Vec3f sum{};
    for (int k = 0; k < 3; ++k) {
        if (shares_[face[k]][0].weight == 0) sum += as_vector(colours_[face[k]]) * weights[k];
        for (const Share& share : shares_[face[k]]) {
            if (share.weight == 0) break;
            auto* entry = std::find_if(mix.begin(), end, [&](const auto& known) { return known.first == share.photo; });
            if (entry == end) *end++ = {share.photo, 0};
            entry->second += share.weight * weights[k] / whole;
        }
    }
    for (const auto& [photo, weight] : std::span(mix.begin(), end)) sum += photos_[photo].colour(point) * weight;
    return as_rgba(sum);
}

}  // namespace gradina

#include "core/classic/render.h"

#include <ATen/core/grad_mode.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/where.h>

#include "core/classic/sampling.h"

namespace gradina::classic {
namespace {

constexpr double farthest = 1000;

// Some of the rays' samples.
struct Chosen {
    Chosen(const at::Tensor& mask, const at::Tensor& all_points)
        : index(mask.flatten().nonzero().squeeze(1)),
          ray(index.div(mask.size(1), "floor")),
          points(all_points.view({-1, 3}).index_select(0, index)) {}

    [[nodiscard]] at::Tensor of(const at::Tensor& per_sample) const { return per_sample.flatten().gather(0, index); }

    // Puts their colours and opacities into [ray, sample, 4].
    [[nodiscard]] at::Tensor put(const at::Tensor& into, const at::Tensor& colour, const at::Tensor& opacity) const {
        const at::Tensor rows = at::cat({colour, opacity.unsqueeze(1)}, 1);
        return into.view({-1, 4}).scatter(0, index.unsqueeze(1).expand({-1, 4}), rows).view(into.sizes());
    }

    at::Tensor index;
    at::Tensor ray;
    at::Tensor points;
};

at::Tensor opacity_of(const at::Tensor& density, const at::Tensor& width) { return -(density * -width).expm1(); }

class Renderer {
public:
    Renderer(Fields& fields, const Rays& rays)
        : fields_(fields),
          recipe_(fields.model.recipe),
          rays_(rays),
          seen_(fields.seen(rays.directions, rays.views)),
          penalty_(rays.origins.new_zeros({})) {
        const at::Tensor closest = -(rays.origins * rays.directions).sum(1, true);
        const at::Tensor half = (closest.square() - rays.origins.square().sum(1, true) + 1).relu().sqrt();
        near_ = (closest - half).relu();
        far_ = (closest + half).relu();
    }

    Rendering by_neus() {
        const at::Tensor edges = hierarchical_edges();
        const at::Tensor inside = (far_ > near_).expand({-1, edges.size(1) - 1});
        at::Tensor samples = with_surface(blank(inside), {inside, points_at(middles(edges))}, widths(edges));
        if (recipe_.background == Background::none) return composite(samples, inside);

        // Evenly in inverse distance. The last reaches to infinity.
        const int count = recipe_.background_samples;
        const at::Tensor along = far_.clamp_min(0.1) / (1.0001 - strata(count, rays_.jitter.slice(1, -count)));
        const at::Tensor all = along > 0;
        const at::Tensor behind =
            with_background(blank(all), {all, points_at(along)}, at::constant_pad_nd(widths(along), {0, 1}, farthest));
        return composite(at::cat({samples, behind}, 1), at::constant_pad_nd(inside, {0, count}));
    }

    Rendering by_volsdf() {
        std::vector<std::array<at::Tensor, 2>> proposals;
        at::Tensor edges = strata(recipe_.coarse_samples + 1, rays_.jitter.slice(1, 0, 1));
        const double trust = 10 * fields_.phase.anneal / (9 * fields_.phase.anneal + 1);
        for (int round = 0; const int count : {recipe_.fine_samples, recipe_.final_samples}) {
            const at::Tensor along = unspaced(edges);
            const at::Tensor density =
                fields_.proposal_density(round++, contracted(points_at(middles(along))).view({-1, 3}));
            const at::Tensor weights = weights_of(opacity_of(density.view({edges.size(0), -1}), widths(along)));
            proposals.push_back({edges, weights});
            edges = quantiles(edges, weights.detach().pow(trust) + 0.01,
                              strata(count + 1, rays_.jitter.slice(1, round, round + 1)));
        }
        const at::Tensor along = unspaced(edges);
        const at::Tensor points = points_at(middles(along));
        const bool has_background = recipe_.background != Background::none;
        const at::Tensor inside = points.square().sum(2) < (has_background ? 1 : HUGE_VAL);
        at::Tensor samples =
            with_surface(blank(inside), {inside, has_background ? points : contracted(points)}, widths(along));
        if (has_background) samples = with_background(samples, {inside.logical_not(), points}, widths(along));
        const at::Tensor weights = weights_of(samples.detach().select(2, 3));
        for (const auto& [proposed_edges, proposed] : proposals)
            penalty_ = penalty_ + proposal_loss(edges, weights, proposed_edges, proposed).sum();
        return composite(samples, inside);
    }

private:
    [[nodiscard]] at::Tensor points_at(const at::Tensor& along) const {
        return rays_.origins.unsqueeze(1).addcmul(rays_.directions.unsqueeze(1), along.unsqueeze(2)).contiguous();
    }

    [[nodiscard]] at::Tensor blank(const at::Tensor& mask) const {
        return rays_.origins.new_zeros({mask.size(0), mask.size(1), 4});
    }

    // From 0 to a half is even across the sphere's width, and from there to 1 is even in inverse distance. Nothing is
    // before the sphere, where a background could paint each photo just in front of its camera.
    [[nodiscard]] at::Tensor unspaced(const at::Tensor& spaced) const {
        return near_ + at::where(spaced < 0.5, 4 * spaced, (1 - spaced).clamp_min(1 / farthest).reciprocal());
    }

    // Each round adds samples where a sharper surface than the last would stop the light.
    at::Tensor hierarchical_edges() {
        const at::NoGradGuard looking;
        const auto distances_at = [&](const at::Tensor& places) {
            return fields_.distance(points_at(places).view({-1, 3})).view(places.sizes());
        };
        const int coarse = recipe_.coarse_samples;
        at::Tensor along = near_ + (far_ - near_) * strata(coarse, rays_.jitter.slice(1, 0, coarse));
        std::vector<at::Tensor> kept{along.slice(1, 0, coarse, recipe_.thinning), far_};
        at::Tensor distances = recipe_.rounds > 0 ? distances_at(along) : at::Tensor();
        const at::Tensor halves = near_.new_full({1, 1}, 0.5);
        for (int round = 0; round < recipe_.rounds; ++round) {
            const at::Tensor width = widths(along);
            const at::Tensor slope = widths(distances) / (width + 1e-5);
            const at::Tensor fall = slope.minimum(at::constant_pad_nd(lower_edges(slope), {1, 0})) * width / 2;
            // With few coarse samples trained, the fine ones must span the surface as soft as it really is.
            const at::Tensor sharpness = recipe_.thinning > 1 ? fields_.sharpness().clamp_max(64) : halves * 128;
            const at::Tensor opacity =
                neus_opacity(middles(distances) - fall, middles(distances) + fall, sharpness * (1 << round));
            kept.push_back(quantiles(along, weights_of(opacity) + 1e-5, strata(recipe_.fine_samples, halves)));
            if (round + 1 == recipe_.rounds) break;
            const auto [sorted, order] = at::cat({along, kept.back()}, 1).sort(1);
            along = sorted;
            distances = at::cat({distances, distances_at(kept.back())}, 1).gather(1, order);
        }
        return std::get<0>(at::cat(kept, 1).sort(1));
    }

    at::Tensor with_surface(const at::Tensor& samples, const Chosen& chosen, const at::Tensor& all_widths) {
        const Phase& phase = fields_.phase;
        const Shape shape = fields_.shape(chosen.points);
        const at::Tensor width = chosen.of(all_widths);
        const at::Tensor eikonal = ((shape.slope.square().sum(1) + 1e-12).sqrt() - 1).square();
        penalty_ =
            penalty_ +
            (eikonal.sum() * recipe_.eikonal_weight + shape.curvature.sum() * phase.curvature_weight) / samples.size(1);
        const at::Tensor colour = fields_.colour(chosen.points, shape, seen_.index_select(0, chosen.ray));
        if (recipe_.baked())
            return chosen.put(samples, colour, opacity_of(laplace_density(shape.distance, phase.beta), width));

        // At first a surface that faces away also stops light, so that it has a gradient.
        const at::Tensor facing = -(shape.slope * rays_.directions.index_select(0, chosen.ray)).sum(1);
        const at::Tensor fall = (facing * 0.5 + 0.5).relu().lerp(facing.relu(), phase.anneal) * (width / 2);
        return chosen.put(samples, colour,
                          neus_opacity(shape.distance + fall, shape.distance - fall, fields_.sharpness()));
    }

    at::Tensor with_background(const at::Tensor& samples, const Chosen& chosen, const at::Tensor& all_widths) {
        const auto [density, colour] = fields_.background(chosen.points, seen_.index_select(0, chosen.ray));
        return chosen.put(samples, colour, opacity_of(density, chosen.of(all_widths)));
    }

    [[nodiscard]] Rendering composite(const at::Tensor& samples, const at::Tensor& on_surface) const {
        const at::Tensor weights = weights_of(samples.select(2, 3));
        const at::Tensor light = samples.slice(2, 0, 3) * weights.unsqueeze(2);
        const at::Tensor colour = recipe_.white != 0 ? light.sum(1) + (1 - weights.sum(1, true)) : light.sum(1);
        return {colour, (light.detach() * on_surface.unsqueeze(2)).sum(1), (weights * on_surface).sum(1), penalty_};
    }

    Fields& fields_;
    const Recipe& recipe_;
    const Rays& rays_;
    at::Tensor seen_;
    at::Tensor penalty_;
    at::Tensor near_, far_;  // where each ray enters and leaves the sphere, or comes closest to it
};

}  // namespace

int jitter_columns(const Recipe& recipe) {
    return recipe.baked() ? 3 : recipe.coarse_samples + recipe.background_samples;
}

Rendering render(Fields& fields, const Rays& rays) {
    Renderer renderer(fields, rays);
    return fields.model.recipe.baked() ? renderer.by_volsdf() : renderer.by_neus();
}

}  // namespace gradina::classic

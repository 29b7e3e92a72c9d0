// Where on a ray to look. Each tensor has a row for each ray. `edges` rise, and `weights` lie between them.
#pragma once

#include "core/train/tensors.h"

namespace gradina::classic {

at::Tensor lower_edges(const at::Tensor& edges);
at::Tensor upper_edges(const at::Tensor& edges);
at::Tensor middles(const at::Tensor& edges);
at::Tensor widths(const at::Tensor& edges);

// One number in each of `count` equal parts of 0 to 1, as far into it as `jitter` says.
at::Tensor strata(int count, const at::Tensor& jitter);

// The share of a ray's light that each of its stretches stops.
at::Tensor weights_of(const at::Tensor& opacity);

// The places below which these shares of the weights lie.
at::Tensor quantiles(const at::Tensor& edges, const at::Tensor& weights, const at::Tensor& shares);

// NeuS's opacity of a stretch, from the distances at its ends (Wang et al. 2021).
at::Tensor neus_opacity(const at::Tensor& entering, const at::Tensor& leaving, const at::Tensor& sharpness);

// VolSDF's density (Yariv et al. 2021).
at::Tensor laplace_density(const at::Tensor& distance, double beta);

// For each ray, how far a proposal fails to bound the final weights from above (Barron et al. 2022).
at::Tensor proposal_loss(const at::Tensor& edges, const at::Tensor& weights, const at::Tensor& proposed_edges,
                         const at::Tensor& proposed_weights);

}  // namespace gradina::classic

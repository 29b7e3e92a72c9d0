#include "core/classic/sampling.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/searchsorted.h>

namespace gradina::classic {
namespace {

// The sum of the weights below each edge.
at::Tensor sums_below(const at::Tensor& weights) { return at::constant_pad_nd(weights.cumsum(1), {1, 0}); }

}  // namespace

at::Tensor lower_edges(const at::Tensor& edges) { return edges.slice(1, 0, -1); }
at::Tensor upper_edges(const at::Tensor& edges) { return edges.slice(1, 1); }
at::Tensor middles(const at::Tensor& edges) { return lower_edges(edges).lerp(upper_edges(edges), 0.5); }
at::Tensor widths(const at::Tensor& edges) { return upper_edges(edges) - lower_edges(edges); }

at::Tensor strata(int count, const at::Tensor& jitter) {
    return (at::arange(count, jitter.options()) + jitter) / count;
}

at::Tensor weights_of(const at::Tensor& opacity) {
    const at::Tensor dimming = (opacity * -0.999999).log1p();
    return opacity * (dimming.cumsum(1) - dimming).exp();
}

at::Tensor quantiles(const at::Tensor& edges, const at::Tensor& weights, const at::Tensor& shares) {
    const at::Tensor sums = sums_below(weights);
    const at::Tensor wanted = shares * sums.slice(1, -1);
    const at::Tensor above = at::searchsorted(sums, wanted, false, true).clamp_(1, weights.size(1));
    const at::Tensor below = above - 1;
    const at::Tensor part = (wanted - sums.gather(1, below)) / weights.gather(1, below);
    return edges.gather(1, below).lerp_(edges.gather(1, above), part.clamp_(0, 1));
}

at::Tensor neus_opacity(const at::Tensor& entering, const at::Tensor& leaving, const at::Tensor& sharpness) {
    const at::Tensor before = (entering * sharpness).sigmoid();
    return ((before - (leaving * sharpness).sigmoid()) / (before + 1e-5)).clamp(0, 1);
}

at::Tensor laplace_density(const at::Tensor& distance, double beta) {
    return (1 + distance.sign().detach() * (distance.abs() / -beta).expm1()) / (2 * beta);
}

at::Tensor proposal_loss(const at::Tensor& edges, const at::Tensor& weights, const at::Tensor& proposed_edges,
                         const at::Tensor& proposed_weights) {
    const std::int64_t last = proposed_weights.size(1);
    const at::Tensor from = at::searchsorted(proposed_edges, lower_edges(edges).contiguous(), false, true) - 1;
    const at::Tensor to = at::searchsorted(proposed_edges, upper_edges(edges).contiguous());
    const at::Tensor sums = sums_below(proposed_weights);
    const at::Tensor bound = sums.gather(1, to.clamp_(0, last)) - sums.gather(1, from.clamp_(0, last));
    return ((weights - bound).relu().square() / (weights + 1e-7)).mean(1);
}

}  // namespace gradina::classic

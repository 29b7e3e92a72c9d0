#include <ATen/ops/cat.h>

#include "core/solve/nearest.h"
#include "core/train/tensors.h"

namespace gradina {

// Every sum is a whole number below 2^24, so floats give it exactly in any order.
std::vector<Nearest> find_nearest_on(const std::string& device, std::span<const Descriptor> queries,
                                     std::span<const Descriptor> candidates) {
    const auto rows = [&](std::span<const Descriptor> all) {
        return at::from_blob(const_cast<Descriptor*>(all.data()), {std::ssize(all), Descriptor().size()}, at::kByte)
            .to(c10::Device(device))
            .to(at::kFloat);
    };
    const at::Tensor from = rows(queries);
    const at::Tensor to = rows(candidates);
    const auto [scores, indices] = to.square().sum(1).addmm(from, to.t(), 1, -2).topk(2, 1, false);
    const at::Tensor distances = scores + from.square().sum(1, true);
    return download<Nearest>(at::cat({indices.slice(1, 0, 1).to(at::kInt), distances.view(at::kInt)}, 1));
}

}  // namespace gradina

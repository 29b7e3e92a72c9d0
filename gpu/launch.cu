#include "gpu/entries.h"
#include "gpu/launch.h"

namespace gradina::gpu {

cudaError_t launch(const Kernel& kernel, int groups, int items) {
    std::visit([&](const auto& kind) { run_items<<<blocks_for(groups, items), block_threads>>>(kind, groups, items); },
               kernel);
    return cudaGetLastError();
}

cudaError_t launch(const UpdateBricks& kernel, const Sections& sections) {
    const dim3 grid(blocks_for(sections.most_due, UpdateBricks::items), sections_per_step);
    update_bricks<<<grid, block_threads>>>(kernel, sections);
    return cudaGetLastError();
}

DescentGraph::~DescentGraph() {
    if (ready_ != nullptr) cudaGraphExecDestroy(ready_);
    if (graph_ != nullptr) cudaGraphDestroy(graph_);
}

// New arguments do not reach launches that are already queued.
cudaError_t DescentGraph::launch(Descent descent, Sections sections) {
    void* arguments[] = {&descent, &sections};
    const auto node_of = [&](auto* entry, unsigned blocks) {
        return cudaKernelNodeParams{reinterpret_cast<void*>(entry),
                                    dim3(blocks, sections_per_step),
                                    dim3(block_threads),
                                    0,
                                    arguments,
                                    nullptr};
    };
    const cudaKernelNodeParams nodes[] = {node_of(train_rays, blocks_for(sections.most_draws, bundle)),
                                          node_of(regularise, blocks_for(sections.most_due, brick_points))};
    cudaError_t status = graph_ == nullptr ? cudaGraphCreate(&graph_, 0) : cudaSuccess;
    for (int k = 0; k < 2 && status == cudaSuccess; ++k) {
        status = ready_ == nullptr ? cudaGraphAddKernelNode(&nodes_[k], graph_, nullptr, 0, &nodes[k])
                                   : cudaGraphExecKernelNodeSetParams(ready_, nodes_[k], &nodes[k]);
    }
    if (status == cudaSuccess && ready_ == nullptr) status = cudaGraphInstantiate(&ready_, graph_);
    return status == cudaSuccess ? cudaGraphLaunch(ready_, nullptr) : status;
}

}  // namespace gradina::gpu

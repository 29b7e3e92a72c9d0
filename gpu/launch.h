// Starts the shared kernels on the current GPU's default stream, which LibTorch's operators also use.
#pragma once

#include <cuda_runtime_api.h>

#include "core/kernels/all.h"
#include "gpu/sections.h"

namespace gradina::gpu {

cudaError_t launch(const kernels::Kernel& kernel, int groups, int items);
cudaError_t launch(const kernels::UpdateBricks& kernel, const Sections& sections);

// A step's rays and priors as one CUDA graph, in which the priors fill the room that the slowest rays leave.
// It belongs to the GPU that it first runs on.
class DescentGraph {
public:
    DescentGraph() = default;
    DescentGraph(const DescentGraph&) = delete;
    DescentGraph& operator=(const DescentGraph&) = delete;
    ~DescentGraph();

    cudaError_t launch(kernels::Descent descent, Sections sections);

private:
    cudaGraph_t graph_ = nullptr;
    cudaGraphExec_t ready_ = nullptr;
    cudaGraphNode_t nodes_[2] = {};
};

}  // namespace gradina::gpu

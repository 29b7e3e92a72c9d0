// The shared kernels as CUDA starts them. A grid has a row of blocks for each section.
#pragma once

#include "gpu/block.h"
#ifdef GRADINA_IN_WARP
#include "gpu/tensor_cores.h"
#endif

#include "core/kernels/all.h"
#include "gpu/sections.h"

namespace gradina::gpu {

using namespace kernels;

class AtomicSink {
public:
    __device__ explicit AtomicSink(const Descent& descent)
        : lattice_(descent.lattice_gradient), shared_(descent.shared_gradient) {}

    __device__ void add_to_lattice(int index, const Quad<float>& value, bool live) {
        if (live && index >= first_stored_slot * brick_quads) add(lattice_ + index, value);
    }
    __device__ void add_to_shared_quad(int index, const Quad<float>& value, bool live) {
        if (live) add(reinterpret_cast<Quad<float>*>(shared_) + index, value);
    }
    // Each tile of a warp has a view of its own.
    __device__ void add_to_shared(int index, float value) {
        for (int step = bundle / 2; step > 0; step /= 2) value += __shfl_xor_sync(~0U, value, step);
        if (lane() % bundle == 0) atomicAdd(shared_ + index, value);
    }

private:
    __device__ static void add(Quad<float>* to, const Quad<float>& value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
        atomicAdd(reinterpret_cast<float4*>(to), make_float4(value.x, value.y, value.z, value.w));
#else
        atomicAdd(&to->x, value.x);
        atomicAdd(&to->y, value.y);
        atomicAdd(&to->z, value.z);
        atomicAdd(&to->w, value.w);
#endif
    }

    Quad<float>* lattice_;
    float* shared_;
};

template <class Kind>
__global__ void __launch_bounds__(block_threads) run_items(const __grid_constant__ Kind kernel, int groups, int items) {
    const Work work = own_work(items);
    if (work.group < groups) kernel.template run<float>(work.group, work.item);
}

// Three blocks to a multiprocessor leave a thread 168 registers, the fewest with which it hardly spills.
static __global__ void __launch_bounds__(block_threads, 3)
    train_rays(const __grid_constant__ Descent descent, const __grid_constant__ Sections sections) {
    const Section& section = sections.at[blockIdx.y];
    const Work work = own_work(bundle);
    AtomicSink sink(descent);
    if (work.group < section.draws) descent.rays.run<float>(section, work.group, work.item, sink);
}

static __global__ void __launch_bounds__(block_threads)
    regularise(const __grid_constant__ Descent descent, const __grid_constant__ Sections sections) {
    const Section& section = sections.at[blockIdx.y];
    const Work work = own_work(brick_points);
    const int slot = section.first_due + work.group;
    AtomicSink sink(descent);
    if (slot < section.end_due) descent.priors.run<float>(slot, work.item, sink);
}

static __global__ void __launch_bounds__(block_threads)
    update_bricks(const __grid_constant__ UpdateBricks kernel, const __grid_constant__ Sections sections) {
    const Section& section = sections.at[blockIdx.y];
    const Work work = own_work(UpdateBricks::items);
    const int slot = section.first_due + work.group;
    if (slot < section.end_due) kernel.run<float>(slot, work.item);
}

}  // namespace gradina::gpu

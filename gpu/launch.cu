// A thread is one lane. Half a warp is one bundle: it takes every branch together, like a SIMD register.
#include <algorithm>
#include <cassert>

#include "gpu/launch.h"

namespace gradina::gpu {
namespace {

using namespace kernels;

constexpr int block_threads = 128;

struct Sections {
    Section at[sections_per_step];
};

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
    __device__ void add_to_weight(int index, float value) { add_to_shared(index, value); }
    __device__ void add_to_shared(int index, float value) {
        for (int step = bundle / 2; step > 0; step /= 2)
            value += __shfl_xor_sync(0xFFFFU << (threadIdx.x & bundle), value, step);
        if (threadIdx.x % bundle == 0) atomicAdd(shared_ + index, value);
    }

private:
    __device__ static void add(Quad<float>* to, const Quad<float>& value) {
#if __CUDA_ARCH__ >= 900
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

struct Work {
    int group, item;
};

__device__ Work own_work(int items) {
    const long long thread = static_cast<long long>(blockIdx.x) * block_threads + threadIdx.x;
    return {static_cast<int>(thread / items), static_cast<int>(thread % items)};
}

template <class Kind>
__global__ void __launch_bounds__(block_threads) run_items(const __grid_constant__ Kind kernel, int groups, int items) {
    const Work work = own_work(items);
    if (work.group < groups) kernel.template run<float>(work.group, work.item);
}

__global__ void __launch_bounds__(block_threads)
    train_rays(const __grid_constant__ Descent descent, const __grid_constant__ Sections sections) {
    const Section& section = sections.at[blockIdx.y];
    const Work work = own_work(bundle);
    AtomicSink sink(descent);
    if (work.group < section.draws) descent.rays.run<float>(section, work.group, work.item, sink);
}

__global__ void __launch_bounds__(block_threads)
    regularise(const __grid_constant__ Descent descent, const __grid_constant__ Sections sections) {
    const Section& section = sections.at[blockIdx.y];
    const Work work = own_work(brick_points);
    const int slot = section.first_due + work.group;
    AtomicSink sink(descent);
    if (slot < section.end_due) descent.priors.run<float>(slot, work.item, sink);
}

__global__ void __launch_bounds__(block_threads)
    update_bricks(const __grid_constant__ UpdateBricks kernel, const __grid_constant__ Sections sections) {
    const Section& section = sections.at[blockIdx.y];
    const Work work = own_work(UpdateBricks::items);
    const int slot = section.first_due + work.group;
    if (slot < section.end_due) kernel.run<float>(slot, work.item);
}

// Never empty, which CUDA would refuse.
dim3 grid_for(long long groups, int items, std::size_t rows = 1) {
    return {static_cast<unsigned>(groups * items / block_threads + 1), static_cast<unsigned>(rows)};
}

Sections by_value(std::span<const Section> sections) {
    assert(sections.size() <= sections_per_step);
    Sections result{};
    std::copy(sections.begin(), sections.end(), result.at);
    return result;
}

int most_due(std::span<const Section> sections) {
    int most = 0;
    for (const Section& section : sections) most = std::max(most, section.end_due - section.first_due);
    return most;
}

}  // namespace

void launch(const Kernel& kernel, int groups, int items) {
    std::visit([&](const auto& kind) { run_items<<<grid_for(groups, items), block_threads>>>(kind, groups, items); },
               kernel);
}

void launch(const Descent& descent, std::span<const Section> sections) {
    const Sections copy = by_value(sections);
    regularise<<<grid_for(most_due(sections), brick_points, sections.size()), block_threads>>>(descent, copy);
    train_rays<<<grid_for(sections.front().draws, bundle, sections.size()), block_threads>>>(descent, copy);
}

void launch(const UpdateBricks& kernel, std::span<const Section> sections) {
    update_bricks<<<grid_for(most_due(sections), UpdateBricks::items, sections.size()), block_threads>>>(
        kernel, by_value(sections));
}

}  // namespace gradina::gpu

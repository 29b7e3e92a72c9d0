#include "gpu/gpu_ranks.h"

#include "core/train/rank.h"
#include "gpu/check.h"
#include "gpu/launch.h"
#include "gpu/nccl_collective.h"

namespace gradina {
namespace {

std::string gpu_name(int device) {
    cudaDeviceProp properties{};
    gpu::check(cudaGetDeviceProperties(&properties, device), device);
    return properties.name;
}

class CudaBackend final : public Backend {
public:
    explicit CudaBackend(int device) : device_(device), name_(gpu_name(device)) {}

    [[nodiscard]] c10::Device device() const override { return {c10::kCUDA, static_cast<c10::DeviceIndex>(device_)}; }
    [[nodiscard]] std::string name() const override { return name_; }
    [[nodiscard]] int sections() const override { return gpu::sections_per_step; }

    void wait() override {
        gpu::check(cudaSetDevice(device_), device_);
        gpu::check(cudaStreamSynchronize(nullptr), device_);
    }
    void run(const kernels::Kernel& kernel, int groups, int items) override { launch(kernel, groups, items); }
    void descend(const kernels::Descent& descent, std::span<const kernels::Section> sections) override {
        launch(descent, sections);
    }
    void update(const kernels::UpdateBricks& kernel, std::span<const kernels::Section> sections) override {
        launch(kernel, sections);
    }

private:
    // A rank is not tied to a thread, so its device is chosen each time.
    template <class... Arguments>
    void launch(const Arguments&... arguments) const {
        gpu::check(cudaSetDevice(device_), device_);
        gpu::launch(arguments...);
        gpu::check(cudaGetLastError(), device_);
    }

    int device_;
    std::string name_;
};

}  // namespace

std::vector<std::string> list_gpus() {
    int count = 0;
    if (cudaGetDeviceCount(&count) != cudaSuccess) return {};
    std::vector<std::string> names;
    names.reserve(count);
    for (int device = 0; device < count; ++device) names.push_back(gpu_name(device));
    return names;
}

OpenRanks gpu_ranks(const std::vector<int>& devices) {
    return [=] {
        auto collectives = devices.size() == 1 ? make_memory_collectives(1) : gpu::make_nccl_collectives(devices);
        std::vector<Rank> ranks;
        ranks.reserve(devices.size());
        for (std::size_t k = 0; k < devices.size(); ++k)
            ranks.push_back({std::make_unique<CudaBackend>(devices[k]), std::move(collectives[k])});
        return ranks;
    };
}

}  // namespace gradina

#include "gpu/gpu_ranks.h"

#include <c10/core/CachingDeviceAllocator.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "core/train/processes.h"
#include "core/train/rank.h"
#include "gpu/check.h"
#include "gpu/classic_launch.h"
#include "gpu/launch.h"
#include "gpu/nccl_collective.h"
#include "gpu/nvml.h"

namespace gradina {
namespace {

std::string gpu_name(int device) {
    cudaDeviceProp properties{};
    gpu::check(cudaGetDeviceProperties(&properties, device), device);
    return properties.name;
}

// NVML numbers GPUs otherwise than CUDA does. Empty if there is no such GPU.
std::string bus_of(int device) {
    char bus[32] = {};
    if (cudaDeviceGetPCIBusId(bus, sizeof bus, device) != cudaSuccess) cudaGetLastError();
    return bus;
}

const gpu::Nvml& nvml() {
    static const gpu::Nvml library;
    return library;
}

// While any lives, its GPU counts as in use. The end of each gives back the memory that LibTorch keeps for itself.
class DeviceLease {
public:
    explicit DeviceLease(int device) : device_(device) {
        const std::scoped_lock lock(mutex);
        in_use.insert(device);
    }
    DeviceLease(const DeviceLease&) = delete;
    DeviceLease& operator=(const DeviceLease&) = delete;

    // Freeing waits for every GPU, so it is left for later while one is busy: that one may have hung.
    ~DeviceLease() {
        const std::scoped_lock lock(mutex);
        in_use.erase(in_use.find(device_));
        try {
            c10::DeviceAllocator& allocator = *c10::getDeviceAllocator(c10::kCUDA);
            if (allocator.initialized() && std::ranges::all_of(in_use, is_idle)) allocator.emptyCache();
        } catch (...) {
            cudaGetLastError();  // a GPU that has failed can free nothing
        }
    }

private:
    static bool is_idle(int device) {
        return cudaSetDevice(device) == cudaSuccess && cudaStreamQuery(nullptr) == cudaSuccess;
    }

    static inline std::mutex mutex;
    static inline std::multiset<int> in_use;
    int device_;
};

// A host that waits for its GPU sleeps, which also tells the watchdog a hung kernel from work on the host.
class CudaBackend final : public Backend, public classic::Launcher {
public:
    explicit CudaBackend(int device) : device_(device), name_(gpu_name(device)), bus_(bus_of(device)), lease_(device) {
        select();
        check(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
        for (Standstill* marks : {&last_, &next_}) {
            for (Event* event : {&marks->from, &marks->to}) {
                cudaEvent_t made = nullptr;
                check(cudaEventCreateWithFlags(&made, cudaEventBlockingSync));
                event->reset(made);
                check(cudaEventRecord(made));
            }
        }
    }

    [[nodiscard]] c10::Device device() const override { return {c10::kCUDA, static_cast<c10::DeviceIndex>(device_)}; }
    [[nodiscard]] std::string name() const override { return name_; }
    [[nodiscard]] int sections() const override { return gpu::sections_per_step; }

    DeviceReading read() override { return nvml().read(bus_); }
    double spare_bytes() override {
        select();
        std::size_t spare = 0;
        std::size_t total = 0;
        check(cudaMemGetInfo(&spare, &total));
        return static_cast<double>(spare);
    }
    void wait() override {
        select();
        check(cudaStreamSynchronize(nullptr));
    }
    double stand_by(const std::function<void()>& wait) override {
        select();
        check(cudaEventRecord(next_.from.get()));
        check(cudaEventSynchronize(last_.to.get()));
        float milliseconds = 0;
        check(cudaEventElapsedTime(&milliseconds, last_.from.get(), last_.to.get()));
        wait();
        check(cudaEventRecord(next_.to.get()));
        std::swap(last_, next_);
        return milliseconds / 1000;
    }
    void run(const kernels::Kernel& kernel, int groups, int items) override {
        select();
        check(gpu::launch(kernel, groups, items));
    }
    void descend(const kernels::Descent& descent, std::span<const kernels::Section> sections) override {
        select();
        check(descent_.launch(descent, gpu::Sections(sections)));
    }
    void update(const kernels::UpdateBricks& kernel, std::span<const kernels::Section> sections) override {
        select();
        check(gpu::launch(kernel, gpu::Sections(sections)));
    }
    void launch(const classic::Kernel& kernel, int width, int items) override {
        select();
        check(gpu::launch(kernel, width, items));
    }

private:
    using Event = std::unique_ptr<CUevent_st, decltype([](cudaEvent_t event) { cudaEventDestroy(event); })>;

    // Marks in the stream, between which the GPU had nothing to do.
    struct Standstill {
        Event from, to;
    };

    void check(cudaError_t status) const { gpu::check(status, device_); }
    // A rank is not tied to a thread, so its device is chosen each time.
    void select() const { check(cudaSetDevice(device_)); }

    int device_;
    std::string name_;
    std::string bus_;
    DeviceLease lease_;
    gpu::DescentGraph descent_;
    Standstill last_, next_;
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
    OpenRanks result{.first_gpu = devices.front()};
    std::vector<std::string> links;
    for (const int device : devices) {
        result.names.push_back(formatted("GPU {}", device));
        for (const int other : devices) links.push_back(nvml().link(bus_of(device), bus_of(other)));
    }
    result.link = [links, count = devices.size()](int a, int b) { return links[a * count + b]; };
    result.open = [devices](const std::vector<int>& chosen) {
        std::vector<int> numbers(chosen.size());
        std::ranges::transform(chosen, numbers.begin(), [&](int place) { return devices[place]; });
        auto collectives = numbers.size() == 1 ? make_memory_collectives(1) : gpu::make_nccl_collectives(numbers);
        std::vector<Rank> ranks;
        ranks.reserve(numbers.size());
        for (std::size_t k = 0; k < numbers.size(); ++k)
            ranks.push_back({std::make_unique<CudaBackend>(numbers[k]), std::move(collectives[k])});
        return ranks;
    };
    return result;
}

OpenRanks gpu_ranks(Processes& processes, int device) {
    OpenRanks result{.link = [](int, int) { return "NCCL"; }, .processes = &processes, .first_gpu = device};
    for (int rank = 0; rank < processes.size(); ++rank) result.names.push_back(formatted("GPU rank {}", rank));
    result.open = [&processes, device](const std::vector<int>& /*chosen*/) {
        std::vector<Rank> own;
        own.push_back({std::make_unique<CudaBackend>(device), gpu::make_nccl_collective(processes, device)});
        return own;
    };
    return result;
}

std::optional<std::string> driver_version() { return nvml().driver(); }

}  // namespace gradina

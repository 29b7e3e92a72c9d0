#include "gpu/nvml.h"

#include <dlfcn.h>

#include <array>

namespace gradina::gpu {
namespace {

// From nvml.h, which the CUDA packages do not ship.
struct Utilisation {
    unsigned gpu, memory;  // in per cent
};
struct Memory {
    unsigned long long total, free, used;
};
constexpr int core_sensor = 0;
constexpr int nvlink_capability = 2;

}  // namespace

// Says whether it succeeded. The arguments must have the very types that the function takes.
template <class... Arguments>
bool Nvml::call(const char* name, Arguments... arguments) const {
    void* function = library_ != nullptr ? dlsym(library_, name) : nullptr;
    return function != nullptr && reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

Nvml::Nvml(const char* library) : library_(dlopen(library, RTLD_NOW)) {
    if (!call("nvmlInit_v2")) library_ = nullptr;
}

std::optional<std::string> Nvml::driver() const {
    std::array<char, 80> version{};
    if (!call("nvmlSystemGetDriverVersion", version.data(), unsigned{version.size()})) return std::nullopt;
    return version.data();
}

void* Nvml::handle(const std::string& bus) const {
    void* device = nullptr;
    return call("nvmlDeviceGetHandleByPciBusId_v2", bus.c_str(), &device) ? device : nullptr;
}

DeviceReading Nvml::read(const std::string& bus) const {
    DeviceReading reading{.gpu = true};
    void* device = handle(bus);
    if (device == nullptr) return reading;
    if (Utilisation use{}; call("nvmlDeviceGetUtilizationRates", device, &use)) reading.utilisation = use.gpu / 100.0;
    if (Memory memory{}; call("nvmlDeviceGetMemoryInfo", device, &memory)) {
        reading.memory_used = memory.used;
        reading.memory_total = memory.total;
    }
    if (unsigned degrees = 0; call("nvmlDeviceGetTemperature", device, core_sensor, &degrees))
        reading.celsius = degrees;
    if (unsigned milliwatts = 0; call("nvmlDeviceGetPowerUsage", device, &milliwatts))
        reading.watts = milliwatts / 1000.0;
    return reading;
}

std::string Nvml::link(const std::string& bus, const std::string& other_bus) const {
    constexpr std::array paths{"Board", "PIX", "PXB", "PHB", "NODE", "SYS"};  // NVML counts them in tens
    void* a = handle(bus);
    void* b = handle(other_bus);
    if (a == nullptr || b == nullptr || a == b) return "";
    if (int status = 0; call("nvmlDeviceGetP2PStatus", a, b, nvlink_capability, &status) && status == 0)
        return "NVLink";
    unsigned level = 0;
    return call("nvmlDeviceGetTopologyCommonAncestor", a, b, &level) && level / 10 < paths.size() ? paths[level / 10]
                                                                                                  : "";
}

}  // namespace gradina::gpu

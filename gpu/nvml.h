// NVIDIA's management library, which comes with the driver and so is loaded at run time.
#pragma once

#include "core/train/telemetry.h"

namespace gradina::gpu {

// GPUs are named by their PCI bus id. Whatever the library does not tell is left empty, and all is if it is missing.
class Nvml {
public:
    explicit Nvml(const char* library = "libnvidia-ml.so.1");

    [[nodiscard]] std::optional<std::string> driver() const;
    [[nodiscard]] DeviceReading read(const std::string& bus) const;

    // "NVLink", or the path over PCIe as `nvidia-smi topo -m` names it: PIX, PXB, PHB, NODE or SYS.
    [[nodiscard]] std::string link(const std::string& bus, const std::string& other_bus) const;

private:
    template <class... Arguments>
    bool call(const char* name, Arguments... arguments) const;
    [[nodiscard]] void* handle(const std::string& bus) const;

    void* library_;  // stays loaded until the program ends
};

}  // namespace gradina::gpu

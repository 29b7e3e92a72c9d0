// What a device must do to train. All pointers in a kernel's arguments are to that device's memory.
#pragma once

#include <c10/core/Device.h>

#include <span>
#include <string>

#include "core/kernels/all.h"
#include "core/train/telemetry.h"

namespace gradina {

// Work runs in the order in which it is asked for, LibTorch's operators on the same thread included.
class Backend {
public:
    virtual ~Backend() = default;

    [[nodiscard]] virtual c10::Device device() const = 0;
    [[nodiscard]] virtual std::string name() const = 0;

    // How many sections a step should have to keep the device busy.
    [[nodiscard]] virtual int sections() const = 0;

    // Its utilisation is since the last reading, or over the driver's own short period.
    virtual DeviceReading read() = 0;

    // Returns once the work asked for so far is done.
    virtual void wait() {}

    // `items` is a multiple of lanes::bundle.
    virtual void run(const kernels::Kernel& kernel, int groups, int items) = 0;

    // Adds to the lattice's gradient and to the shared one.
    virtual void descend(const kernels::Descent& descent, std::span<const kernels::Section> sections) = 0;

    // Updates the bricks that are due.
    virtual void update(const kernels::UpdateBricks& kernel, std::span<const kernels::Section> sections) = 0;
};

}  // namespace gradina

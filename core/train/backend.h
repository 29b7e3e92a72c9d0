// What a device must do to train. All pointers in a kernel's arguments are to that device's memory.
#pragma once

#include <c10/core/Device.h>

#include <functional>
#include <span>
#include <string>

#include "core/base/stopwatch.h"
#include "core/base/system.h"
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

    // The bytes that could still be taken. Ranks on the CPU share them.
    virtual double spare_bytes() { return static_cast<double>(spare_memory()); }

    // Returns once the work asked for so far is done.
    virtual void wait() {}

    // Called once a step, after its rays: finishes the rays of the step before, runs `wait`, and returns the seconds
    // that the device stood idle for it. A GPU still has this step's rays to do, and reports its idle time a step late.
    virtual double stand_by(const std::function<void()>& wait) {
        const Stopwatch watch;
        wait();
        return watch.seconds();
    }

    // Calls `body` for each index below `count`, on the rank's own threads.
    [[nodiscard]] virtual int threads() const { return 1; }
    virtual void share_out(int count, const std::function<void(int index)>& body) {
        for (int index = 0; index < count; ++index) body(index);
    }

    // `items` is a multiple of lanes::bundle, and of lanes::warp for a kernel that branches.
    virtual void run(const kernels::Kernel& kernel, int groups, int items) = 0;

    // Adds to the lattice's gradient and to the shared one.
    virtual void descend(const kernels::Descent& descent, std::span<const kernels::Section> sections) = 0;

    // Updates the bricks that are due.
    virtual void update(const kernels::UpdateBricks& kernel, std::span<const kernels::Section> sections) = 0;
};

}  // namespace gradina

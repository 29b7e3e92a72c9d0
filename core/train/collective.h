// How the ranks of a run exchange data. Every rank makes the same calls in the same order.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace gradina {

// Data for or from one other rank. Parcels between two ranks are matched in their order, and none is empty.
struct Parcel {
    int peer;
    std::span<float> data;
};

// All that one rank exchanges in one round. Spans are in the memory of the rank's own device.
struct Transfer {
    std::span<float> sum;  // all-reduced in place
    std::vector<Parcel> out;
    std::vector<Parcel> in;

    // With the all-reduce counted as a ring sends it.
    [[nodiscard]] double bytes_sent(int ranks) const;
};

// What a rank's transfers have cost since it was last asked.
struct Traffic {
    double bytes_sent = 0;
    double seconds = 0;          // that they were under way, waits for other ranks included
    double blocked_seconds = 0;  // that this rank stood still for them
};

class Collective {
public:
    virtual ~Collective() = default;

    [[nodiscard]] virtual int rank() const = 0;
    [[nodiscard]] virtual int size() const = 0;

    // One transfer runs at a time, beside the device's other work. Its data must be left alone until `finish`, which
    // returns the seconds that it was under way.
    void begin(Transfer transfer);
    double finish();

    // Each is a whole transfer, and leaves its result in place.
    void run(Transfer transfer);
    void all_reduce(std::span<float> values) { run({values}); }
    void broadcast(std::span<float> values, int root);

    // Makes every rank throw Cancelled instead of waiting. Any thread may call it.
    virtual void abort() = 0;

    Traffic take_traffic();

    // For a watchdog on another thread: rises on entering and on leaving a wait, so it is odd during one.
    [[nodiscard]] unsigned crossings() const { return crossings_; }

private:
    virtual void post(const Transfer& transfer) = 0;
    virtual double complete(const Transfer& transfer) = 0;

    Transfer transfer_;
    Traffic traffic_;
    std::atomic<unsigned> crossings_ = 0;
};

// The ranks of one process, over its memory. Each is used by its own thread.
std::vector<std::unique_ptr<Collective>> make_memory_collectives(int ranks);

}  // namespace gradina

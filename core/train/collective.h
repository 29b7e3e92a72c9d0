// How the ranks of a run exchange data. Every rank makes the same calls in the same order.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace gradina {

// Spans are in the memory of the rank's own device.
class Collective {
public:
    virtual ~Collective() = default;

    [[nodiscard]] virtual int rank() const = 0;
    [[nodiscard]] virtual int size() const = 0;

    // Each leaves the result in place, on every rank or on `root` alone.
    virtual void all_reduce(std::span<float> values) = 0;
    virtual void reduce(std::span<float> values, int root) = 0;
    virtual void broadcast(std::span<float> values, int root) = 0;

    // Called by a rank that has failed, so that the others throw Cancelled instead of waiting for it.
    virtual void abort() = 0;
};

// The ranks of one process, over its memory. Each is used by its own thread.
std::vector<std::unique_ptr<Collective>> make_memory_collectives(int ranks);

}  // namespace gradina

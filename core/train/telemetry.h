// What training measures about its own speed. Times are in seconds of wall time.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace gradina {

// One rank's part of an iteration, or a sum of such parts. `compute`, `exposed`, `waiting` and `host` fill its time.
struct RankTimes {
    double compute = 0;
    double exposed = 0;     // the exchange, where the rays did not hide it; packing bricks included
    double waiting = 0;     // for slower ranks
    double host = 0;        // for the program: handing out the step, and all that it did since the step before
    double all_reduce = 0;  // the whole exchange, hidden or not
    double packing = 0;
    double bytes_sent = 0;
    double rays = 0;

    [[nodiscard]] double seconds() const { return compute + exposed + waiting + host; }

    // Adds a multiple of other times.
    void add(const RankTimes& other, double factor = 1);
};

RankTimes mean_of(const std::vector<RankTimes>& ranks);

// One iteration, as measured.
struct Iteration {
    double seconds = 0;  // without the time since the step before
    int rays = 0;
    float loss = 0;       // the mean colour error per ray
    bool upkeep = false;  // the bricks were rebuilt or changed hands
    std::vector<RankTimes> ranks;
};

// A device's state. A GPU's comes from the driver; a CPU rank has only the use of its own threads.
struct DeviceReading {
    bool gpu = false;
    std::optional<double> utilisation;  // from 0 to 1
    std::optional<double> memory_used;  // in bytes, by all programs
    std::optional<double> memory_total;
    std::optional<double> celsius;
    std::optional<double> watts;
};

// As measured when the ranks met.
struct Links {
    double hop_seconds = 0;                             // an all-reduce among N ranks takes 2 (N - 1) hops
    std::vector<std::vector<double>> bytes_per_second;  // [from][to], with all ranks sending at once

    // The least among the first ranks. Infinite if none was measured.
    [[nodiscard]] double slowest(int ranks) const;
};

struct DeviceStatus {
    std::string name;   // such as "GPU 1"
    std::string model;  // such as "NVIDIA H100"
    double share = 1;   // of the rays
    DeviceReading reading;
    std::vector<std::string> links;  // to each rank, such as "NVLink" or "PHB"
};

enum class Bottleneck { none, link, slow_rank, host, small_batch };

struct Advice {
    Bottleneck bottleneck = Bottleneck::none;
    std::string sentence;  // empty until there are enough measurements
};

// A run's devices and tuning as they stand.
struct Performance {
    std::vector<DeviceStatus> devices;
    Links links;
    int rays_per_batch = 0;
    Advice advice;
};

// A change that training made unasked.
struct Event {
    std::string label;     // for a mark on a plot
    std::string sentence;  // for the log; empty if it is not worth one
};

}  // namespace gradina

// The devices that a run may use. The program supplies them, as only it knows of GPUs. No LibTorch type shows here.
#pragma once

#include <functional>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

namespace gradina {

struct Rank;
class Processes;

struct OpenRanks {
    std::vector<std::string> names;  // such as "GPU 1"

    // Makes a back end and a collective for each of the chosen devices, by their places in `names`. Across processes
    // all are chosen, and each process gets its own rank alone.
    std::function<std::vector<Rank>(const std::vector<int>& chosen)> open;

    // What joins two of the devices, in a word.
    std::function<std::string(int a, int b)> link;

    bool automatic = false;            // the run may leave out devices that do not pay
    std::vector<std::string> remarks;  // sentences for the log, on devices that were passed over
    Processes* processes = nullptr;    // if the ranks are processes
    std::string choice;                // what the other processes need to choose the same devices
    double patience_seconds = 8;       // a rank that keeps the others waiting this long is given up
    std::optional<int> first_gpu;      // its number, for work that needs only one

    [[nodiscard]] std::vector<int> all() const {
        std::vector<int> places(names.size());
        std::ranges::iota(places, 0);
        return places;
    }
};

}  // namespace gradina

// How the first process of a launched run leads the others. All run the same build, so structs travel as they are.
#pragma once

#include <functional>
#include <string_view>

#include "core/train/training.h"

namespace gradina {

struct Order;
struct Report;

// In the first process, for as long as one set of ranks lives. Open the ranks next: the others are doing the same.
class Followers {
public:
    Followers(const OpenRanks& devices, const Scene& scene, MethodKind kind);
    Followers(const Followers&) = delete;
    Followers& operator=(const Followers&) = delete;
    ~Followers();

    // Returns all ranks' reports. `own_part` carries the order out in this process.
    std::vector<Report> run(const Order& order, const std::function<Report()>& own_part);

private:
    Processes& processes_;
};

// All that the other processes do. It returns once the first calls `dismiss_followers`. `choose` is given the first
// process's `OpenRanks::choice`.
void follow(Processes& processes, const std::function<OpenRanks(std::string_view choice)>& choose,
            MakeMethod make_method);
void dismiss_followers(Processes& processes);

}  // namespace gradina

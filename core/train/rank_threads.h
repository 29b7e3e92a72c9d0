// The ranks of this process, each on a thread of its own and under a watchdog. A lone rank uses the caller's thread.
#pragma once

#include <map>

#include "core/train/orders.h"

namespace gradina {

// Some ranks have failed or stalled, and the collective is broken. The others are idle, and their state can be read.
struct RanksLost : std::exception {
    explicit RanksLost(std::map<int, std::string> why) : reasons(std::move(why)) {}

    [[nodiscard]] bool only_for_lack_of_memory() const;

    std::map<int, std::string> reasons;  // by rank; each is a clause
};

class RankThreads {
public:
    RankThreads(const MethodForRank& method_for, std::vector<Rank> ranks, double patience_seconds);
    RankThreads(const RankThreads&) = delete;
    RankThreads& operator=(const RankThreads&) = delete;
    // Does not wait for a stalled rank.
    ~RankThreads();

    // Throws RanksLost, or what a rank threw if no device is to blame. The first rank reports to `progress`.
    std::vector<Report> run(const Order& order, const Progress& progress);

    [[nodiscard]] int size() const { return static_cast<int>(seats_.size()); }
    [[nodiscard]] Member& member(int rank) const;

private:
    struct Room;
    struct Seat;

    std::map<int, std::string> watch(int patience_with_links);
    [[nodiscard]] bool is_quiet(const Seat& seat, int times = 1) const;
    [[nodiscard]] bool has_stalled(const Seat& seat) const;

    std::shared_ptr<Room> room_;
    std::vector<std::shared_ptr<Seat>> seats_;
    double patience_seconds_;
};

}  // namespace gradina

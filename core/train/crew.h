// The ranks of a run, as one worker. They can be changed between orders, and go on without one that is lost.
#pragma once

#include "core/train/followers.h"
#include "core/train/rank_threads.h"

namespace gradina {

class Crew {
public:
    // As Method::lightened.
    using Lighten = std::function<std::optional<Order>(const Order* refused)>;

    // The scene must outlive it.
    Crew(const Scene& scene, OpenRanks devices, MethodKind kind, MakeMethod make_method, Lighten lighten);

    // Throws an Error if no device is left. The reports are those of the ranks that finished the order. A change of
    // level that runs out of memory ends on a coarser lattice than was asked for.
    std::vector<Report> run(Order order, const Progress& progress = {});

    // The least that any rank had when they met.
    double spare_bytes();

    // Both keep the model and the optimiser's state, and free the devices that are let go. If the new ones cannot be
    // opened, they throw an Error and the old ones stay.
    void change_devices(OpenRanks devices);
    void use_first(int count);  // of the devices that are not lost

    [[nodiscard]] int size() const { return static_cast<int>(in_use_.size()); }
    [[nodiscard]] int available() const { return static_cast<int>(usable_.size()); }
    [[nodiscard]] bool automatic() const { return devices_.automatic; }

    // Rises whenever the ranks are others than before.
    [[nodiscard]] int generation() const { return generation_; }

    [[nodiscard]] const Method& first() const { return *threads_->member(0).method; }
    [[nodiscard]] const Links& links() const { return threads_->member(0).links; }
    [[nodiscard]] std::vector<DeviceStatus> statuses() const;

    // The mean per rank, over all orders since it was last called.
    double take_bytes_sent() { return std::exchange(bytes_sent_, 0); }
    std::vector<Event> take_events() { return std::exchange(events_, {}); }

private:
    std::vector<Report> attempt(const Order& order, const Progress& progress);
    void seat(std::vector<Rank> ranks);
    void move_to(const OpenRanks& devices, const std::vector<int>& chosen);
    bool retreat(Order& order);
    void go_on_without(const RanksLost& lost);
    [[nodiscard]] std::vector<Method*> methods_but(const std::map<int, std::string>& lost) const;

    MethodForRank method_for_;
    Lighten lighten_;
    OpenRanks devices_;
    std::vector<int> usable_;  // places in `devices_`
    std::vector<int> in_use_;
    std::unique_ptr<Followers> followers_;
    std::unique_ptr<RankThreads> threads_;
    bool has_model_ = false;
    bool links_known_ = false;
    double spare_bytes_ = 0;
    std::optional<Order> inheritance_;  // what new ranks have yet to take over
    int generation_ = 0;
    double bytes_sent_ = 0;
    std::vector<Event> events_;
};

}  // namespace gradina

#include "core/train/crew.h"

#include <algorithm>

#include "core/base/error.h"

namespace gradina {
namespace {

std::vector<Rank> open_or_refuse(const OpenRanks& devices, const std::vector<int>& chosen) {
    try {
        return devices.open(chosen);
    } catch (const DeviceFault& fault) {
        throw Error("A device cannot be opened, as {}: choose other devices.", fault.what());
    }
}

}  // namespace

Crew::Crew(const Scene& scene, OpenRanks devices, MethodKind kind, MakeMethod make_method, Lighten lighten)
    : method_for_(std::bind_front(make_method, kind, std::cref(scene))),
      lighten_(std::move(lighten)),
      devices_(std::move(devices)),
      usable_(devices_.all()),
      in_use_(usable_) {
    for (const std::string& remark : devices_.remarks) events_.push_back({"", remark});
    if (devices_.processes != nullptr) followers_ = std::make_unique<Followers>(devices_, scene, kind);
    seat(open_or_refuse(devices_, in_use_));
}

void Crew::seat(std::vector<Rank> ranks) {
    threads_.reset();  // frees the devices' memory first
    threads_ = std::make_unique<RankThreads>(method_for_, std::move(ranks), devices_.patience_seconds);
    links_known_ = false;
    ++generation_;
}

std::vector<Report> Crew::run(Order order, const Progress& progress) {
    const bool brings_model = order.task == Task::start || order.task == Task::restore;
    has_model_ = has_model_ && !brings_model;
    for (;;) {
        try {
            if (!links_known_)
                spare_bytes_ =
                    std::ranges::min(attempt({Task::measure_links}, {}), {}, &Report::spare_bytes).spare_bytes;
            links_known_ = true;
            if (inheritance_) attempt(*inheritance_, {});
            inheritance_.reset();
            std::vector<Report> reports = attempt(order, progress);
            has_model_ = has_model_ || brings_model;
            return reports;
        } catch (const RanksLost& lost) {
            if (!lost.only_for_lack_of_memory() || !retreat(order)) go_on_without(lost);
        }
    }
}

double Crew::spare_bytes() {
    if (!links_known_) run({Task::read});
    return spare_bytes_;
}

// Opens the same devices afresh, for a lighter model. Says whether there is one.
bool Crew::retreat(Order& order) {
    const bool restores = order.task == Task::restore;
    if (!restores && !has_model_) return false;
    std::optional<Order> lighter = lighten_(restores ? &order : inheritance_ ? &*inheritance_ : nullptr);
    if (!lighter) return false;
    if (restores) {
        order = std::move(*lighter);
    } else {
        inheritance_ = std::move(lighter);
        if (order.task == Task::change_level) order = {Task::read};
    }
    seat(open_or_refuse(devices_, in_use_));
    return true;
}

std::vector<Report> Crew::attempt(const Order& order, const Progress& progress) {
    // Other processes would not hear of a cancel, so among them it waits for the order's end.
    const auto relay = [&](double fraction, std::string_view activity) { progress.report(fraction, activity); };
    const auto own_part = [&] { return threads_->member(0).carry_out(order, Progress({}, relay, {})); };
    std::vector<Report> reports = followers_ ? followers_->run(order, own_part) : threads_->run(order, progress);
    for (const Report& report : reports) bytes_sent_ += report.clock.traffic.bytes_sent / size();
    return reports;
}

void Crew::go_on_without(const RanksLost& lost) {
    const std::vector<Method*> left = methods_but(lost.reasons);
    const std::vector<int> before = in_use_;
    for (const auto& [rank, reason] : lost.reasons) {
        const std::string& name = devices_.names[before[rank]];
        if (left.empty())
            throw Error("{} has failed, as {}: go on from the last save, on other devices if need be.", name, reason);
        events_.push_back(
            {"Lost " + name, formatted("{} is left out, as {}. Training goes on without it.", name, reason)});
        std::erase(usable_, before[rank]);
        std::erase(in_use_, before[rank]);
    }
    if (has_model_ && !inheritance_) inheritance_ = left.front()->hand_over(left);
    seat(open_or_refuse(devices_, in_use_));
}

void Crew::change_devices(OpenRanks devices) {
    if (followers_) throw Error("The launcher has fixed this run's ranks: stop it, and launch it again with others.");
    move_to(devices, devices.all());
    devices_ = std::move(devices);
    usable_ = in_use_;
    for (const std::string& remark : devices_.remarks) events_.push_back({"", remark});
    run({Task::read});
}

void Crew::use_first(int count) {
    move_to(devices_, {usable_.begin(), usable_.begin() + count});
    run({Task::read});
}

void Crew::move_to(const OpenRanks& devices, const std::vector<int>& chosen) {
    std::vector<Rank> ranks = open_or_refuse(devices, chosen);
    if (has_model_) inheritance_ = first().hand_over(methods_but({}));
    devices_.patience_seconds = devices.patience_seconds;
    in_use_ = chosen;
    seat(std::move(ranks));
}

std::vector<Method*> Crew::methods_but(const std::map<int, std::string>& lost) const {
    std::vector<Method*> methods;
    for (int rank = 0; rank < threads_->size(); ++rank) {
        if (!lost.contains(rank)) methods.push_back(threads_->member(rank).method.get());
    }
    return methods;
}

std::vector<DeviceStatus> Crew::statuses() const {
    std::vector<DeviceStatus> result(size());
    const std::vector<double> shares = first().shares();
    for (int rank = 0; rank < size(); ++rank) {
        result[rank] = {devices_.names[in_use_[rank]],
                        rank < threads_->size() ? threads_->member(rank).method->rank().backend->name() : "",
                        shares[rank]};
        for (const int other : in_use_)
            result[rank].links.push_back(other == in_use_[rank] ? "" : devices_.link(in_use_[rank], other));
    }
    return result;
}

}  // namespace gradina

#include "core/train/rank_threads.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "core/base/error.h"
#include "core/base/spin.h"
#include "core/base/system.h"

namespace gradina {
namespace {

// Time is counted in ticks that the watchdog has itself sat through, so a suspended program loses no rank.
constexpr std::chrono::milliseconds watchdog_tick(50);
constexpr double least_run_seconds = 1e-3;  // of processor time in a tick; a sleeping thread may wake for less
constexpr double seconds_between_steps = 5e-3;

// Outside steps the links may be new, and setting them up can take NCCL a while.
constexpr int patience_with_new_links = 4;

constexpr const char* out_of_memory = "it is out of memory";

// Why the device is to blame, if it is.
std::optional<std::string> blame(const std::exception_ptr& failure) {
    try {
        if (failure) std::rethrow_exception(failure);
    } catch (const DeviceFault& fault) {
        return fault.what();
    } catch (const c10::OutOfMemoryError&) {
        return out_of_memory;
    } catch (const std::bad_alloc&) {
        return out_of_memory;
    } catch (const c10::AcceleratorError& error) {
        const std::string_view reason = error.what_without_backtrace();
        return std::string(reason.substr(0, reason.find('\n')));
    } catch (...) {
        return std::nullopt;
    }
    return std::nullopt;
}

}  // namespace

bool RanksLost::only_for_lack_of_memory() const {
    return std::ranges::all_of(reasons, [](const auto& lost) { return lost.second == out_of_memory; });
}

struct RankThreads::Room {
    std::mutex mutex;
    std::condition_variable ordered;
    std::condition_variable reported;
    std::exception_ptr first_failure;  // the later ones are only ranks being called off
    std::atomic<unsigned> orders_given = 0;
    bool closed = false;
};

// Shared with its thread, which may outlive the run.
struct RankThreads::Seat {
    explicit Seat(std::unique_ptr<Method> method) : member{std::move(method)} {}

    [[nodiscard]] Collective& collective() const { return *member.method->rank().collective; }
    [[nodiscard]] bool waits() const { return !order || collective().crossings() % 2 == 1; }

    void serve(Room& room) {
        for (std::unique_lock lock(room.mutex);;) {
            room.ordered.wait(lock, [&] { return order || room.closed; });
            if (room.closed) return;
            lock.unlock();
            const std::exception_ptr thrown = attempt(*order, Progress({}, relay(room), notes(room)));
            lock.lock();
            failure = thrown;
            if (!room.first_failure) room.first_failure = thrown;
            if (thrown) collective().abort();
            order.reset();
            const unsigned served = room.orders_given;
            lock.unlock();
            room.reported.notify_one();
            spin_briefly([&] { return room.orders_given != served; }, seconds_between_steps);
            lock.lock();
        }
    }

    std::exception_ptr attempt(const Order& given, const Progress& told) {
        try {
            report = member.carry_out(given, told);
            return nullptr;
        } catch (...) {
            return std::current_exception();
        }
    }

    Progress::OnAdvance relay(Room& room) {
        return [this, &room](double fraction, std::string_view activity) {
            const std::scoped_lock lock(room.mutex);
            if (room.closed || room.first_failure) throw Cancelled();
            quiet_ticks = 0;
            progress.advance(fraction, activity);
        };
    }

    Progress::OnNote notes(Room& room) {
        return [this, &room](std::string_view sentence) {
            if (const std::scoped_lock lock(room.mutex); !room.closed) progress.note(sentence);
        };
    }

    // A rank whose thread runs is only slow: one that waits for a hung GPU sleeps. A wait for NCCL spins.
    void tick() {
        const unsigned sign = 2 * collective().crossings() + (order ? 1 : 0);
        const double cpu_seconds = thread_cpu_seconds(thread);
        const bool runs = cpu_seconds - std::exchange(last_cpu_seconds, cpu_seconds) > least_run_seconds &&
                          (!waits() || member.method->rank().backend->device().is_cpu());
        quiet_ticks = std::exchange(last_sign, sign) != sign || runs ? 0 : quiet_ticks + 1;
    }

    Member member;
    std::thread thread;
    std::optional<Order> order;  // while it works
    Progress progress;
    Report report;
    std::exception_ptr failure;
    unsigned last_sign = 0;
    double last_cpu_seconds = 0;
    int quiet_ticks = 0;
};

RankThreads::RankThreads(const MethodForRank& method_for, std::vector<Rank> ranks, double patience_seconds)
    : room_(std::make_shared<Room>()), patience_seconds_(patience_seconds) {
    const Division division = Division::equal(ranks.front().backend->sections(), ranks.front().collective->size());
    for (Rank& rank : ranks) seats_.push_back(std::make_shared<Seat>(method_for(std::move(rank), division)));
    if (size() == 1) return;
    for (const auto& seat : seats_) seat->thread = std::thread([seat, room = room_] { seat->serve(*room); });
}

RankThreads::~RankThreads() {
    {
        const std::scoped_lock lock(room_->mutex);
        room_->closed = true;
        for (const auto& seat : seats_) {
            if (seat->order) seat->thread.detach();
        }
    }
    room_->ordered.notify_all();
    for (const auto& seat : seats_) {
        if (seat->thread.joinable()) seat->thread.join();
    }
}

Member& RankThreads::member(int rank) const { return seats_[rank]->member; }

std::vector<Report> RankThreads::run(const Order& order, const Progress& progress) {
    if (size() == 1) {
        const std::exception_ptr failure = seats_.front()->attempt(order, progress);
        if (const auto reason = blame(failure)) throw RanksLost({{0, *reason}});
        if (failure) std::rethrow_exception(failure);
        return {seats_.front()->report};
    }
    {
        const std::scoped_lock lock(room_->mutex);
        for (const auto& seat : seats_) {
            seat->order = order;
            seat->progress = seat == seats_.front() ? progress : Progress();
            seat->quiet_ticks = 0;
        }
        ++room_->orders_given;
    }
    room_->ordered.notify_all();
    if (auto lost = watch(order.task == Task::step ? 1 : patience_with_new_links); !lost.empty())
        throw RanksLost(std::move(lost));
    if (room_->first_failure) std::rethrow_exception(room_->first_failure);
    std::vector<Report> reports;
    reports.reserve(size());
    for (const auto& seat : seats_) reports.push_back(seat->report);
    return reports;
}

bool RankThreads::is_quiet(const Seat& seat, int times) const {
    return seat.quiet_ticks * watchdog_tick >= std::chrono::duration<double>(patience_seconds_ * times);
}

// It keeps another waiting and gives no sign of life; or all wait, and it is the one that has not got as far.
bool RankThreads::has_stalled(const Seat& seat) const {
    if (!seat.order || !is_quiet(seat)) return false;
    const auto kept_waiting = [&](const auto& other) { return other->waits() && is_quiet(*other); };
    if (!seat.waits()) return std::ranges::any_of(seats_, kept_waiting);
    const auto [last, first] =
        std::ranges::minmax(seats_, {}, [](const auto& other) { return other->collective().crossings(); });
    const unsigned reached = seat.collective().crossings();
    return std::ranges::all_of(seats_, kept_waiting) && reached == last->collective().crossings() &&
           reached < first->collective().crossings();
}

// Returns when every rank is idle or lost.
std::map<int, std::string> RankThreads::watch(int patience_with_links) {
    std::map<int, std::string> lost;
    const auto at_rest = [&] {
        for (int rank = 0; rank < size(); ++rank) {
            if (seats_[rank]->order && !lost.contains(rank)) return false;
        }
        return true;
    };
    bool links_stuck = false;
    std::unique_lock lock(room_->mutex);
    while (!room_->reported.wait_for(lock, watchdog_tick, at_rest)) {
        for (const auto& seat : seats_) seat->tick();
        const bool called_off = links_stuck || !lost.empty() || room_->first_failure;
        for (int rank = 0; rank < size(); ++rank) {
            const Seat& seat = *seats_[rank];
            if (has_stalled(seat) || (called_off && seat.order && is_quiet(seat, patience_with_links + 1)))
                lost.emplace(rank, "it has stopped answering");
        }
        const auto stuck = [&](const auto& seat) { return seat->waits() && is_quiet(*seat, patience_with_links); };
        links_stuck = links_stuck || (!called_off && std::ranges::all_of(seats_, stuck));
        if (links_stuck || !lost.empty()) seats_.front()->collective().abort();
    }
    for (int rank = 0; rank < size(); ++rank) {
        if (const auto reason = blame(seats_[rank]->failure)) lost.emplace(rank, *reason);
    }
    // Nobody is to blame, and one rank needs no link.
    for (int rank = 1; links_stuck && rank < size(); ++rank) lost.emplace(rank, "its link has stopped answering");
    return lost;
}

}  // namespace gradina

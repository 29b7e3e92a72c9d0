#include "core/train/orders.h"

#include <algorithm>

#include "core/base/stopwatch.h"
#include "core/train/links.h"
#include "core/train/operator_threads.h"

namespace gradina {

Order Method::level_order(const Course& /*course*/) const { return {}; }

Report Member::carry_out(const Order& order, const Progress& progress) {
    const Stopwatch watch;
    Backend& backend = *method->rank().backend;
    const OperatorThreads own(backend.threads());
    Report report;
    if (order.task == Task::measure_links) {
        report.spare_bytes =
            backend.spare_bytes() / (backend.device().is_cpu() ? method->rank().collective->size() : 1);
        links = measure_links(method->rank());
    } else if (order.task == Task::read) {
        report.reading = backend.read();
    } else {
        method->carry_out(order, progress, report);
    }
    if (order.task != Task::step) backend.wait();  // a method may keep a step ahead of its device
    report.seconds = watch.seconds();
    report.clock = method->take_clock();
    return report;
}

// The rank that comes last to a transfer waits for nobody, so the least of the ranks' times is the link's own.
std::vector<RankTimes> times_of(const std::vector<Report>& reports, double seconds) {
    double longest = 0;
    double blocked = HUGE_VAL;
    double under_way = HUGE_VAL;
    for (const Report& report : reports) {
        longest = std::max(longest, report.seconds);
        blocked = std::min(blocked, report.clock.traffic.blocked_seconds);
        under_way = std::min(under_way, report.clock.traffic.seconds);
    }
    std::vector<RankTimes> times;
    times.reserve(reports.size());
    for (const Report& report : reports) {
        const auto& [packing, traffic] = report.clock;
        times.push_back({.compute = report.seconds - traffic.blocked_seconds - packing,
                         .exposed = blocked + packing,
                         .waiting = traffic.blocked_seconds - blocked + longest - report.seconds,
                         .host = std::max(seconds - longest, 0.0),
                         .all_reduce = std::max(under_way, blocked) + packing,
                         .packing = packing,
                         .bytes_sent = traffic.bytes_sent,
                         .rays = static_cast<double>(report.step.own_rays)});
    }
    return times;
}

}  // namespace gradina

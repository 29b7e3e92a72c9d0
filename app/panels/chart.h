// A small plot of training's measurements over its time, with each change marked.
#pragma once

#include <algorithm>
#include <functional>
#include <span>

#include "app/widgets/theme.h"
#include "core/project/snapshot.h"

namespace gradina {

struct Series {
    std::vector<double> x;
    std::vector<double> y;
};

// Filled from the axis up, over the bands before it.
struct Band {
    Series top;
    ImU32 tint;
};

struct Chart {
    const char* name;
    const char* tip;
    std::string latest;
    ImU32 tint;
    Series series;
    bool from_zero = true;
    std::vector<Band> bands;
    const char* when_empty = "";
};

// Neighbours are averaged, as more points than these would only be a fuzz.
template <class Entry, class Value>
Series series_of(const std::vector<Entry>& entries, Value value, double factor = 1) {
    constexpr std::size_t most_points = 80;
    const std::size_t group = entries.size() / most_points + 1;
    Series series;
    for (std::size_t first = 0; first < entries.size(); first += group) {
        const auto run = std::span(entries).subspan(first, std::min(group, entries.size() - first));
        double sum = 0;
        for (const Entry& entry : run) sum += std::invoke(value, entry);
        series.x.push_back(run[run.size() / 2].end);
        series.y.push_back(factor * sum / run.size());
    }
    return series;
}

// If not, it draws a hint in place of the plots.
bool has_samples(const Snapshot& state);

// Side by side, filling the current window. The last also names the changes.
void draw_charts(const History& history, std::span<const Chart> charts);

Chart speed_chart(const History& history);

}  // namespace gradina

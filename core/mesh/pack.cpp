// Packs charts on a grid of cells, largest first, each as low as it will go in any of several turns. A chart takes one
// run of cells in each row that it spans, so a row of the atlas is just a list of free runs.
#include <climits>
#include <map>
#include <numbers>
#include <utility>

#include "core/base/error.h"
#include "core/mesh/chart.h"

namespace gradina {
namespace {

constexpr int most_cells = 1024;  // along a side

struct Run {
    int from = INT_MAX, to = INT_MIN;  // `to` is past the end

    [[nodiscard]] int size() const { return to - from; }
};

// A chart's turn, scale and place, in cells.
struct Pose {
    Point2 axis{1, 0};  // where the unit x vector goes
    Point2 offset{};

    Point2 operator()(const Point2& p) const {
        return Point2{axis.x * p.x - axis.y * p.y, axis.y * p.x + axis.x * p.y} + offset;
    }
};

std::pair<Point2, Point2> extent_of(const Chart& chart, const Pose& pose) {
    Point2 low{INFINITY, INFINITY}, high{-INFINITY, -INFINITY};
    for (const auto& side : chart.outline) {
        const Point2 p = pose(chart.points[side[0]]);
        low = {std::min(low.x, p.x), std::min(low.y, p.y)};
        high = {std::max(high.x, p.x), std::max(high.y, p.y)};
    }
    return {low, high};
}

void turn_to_smallest_box(Chart& chart) {
    constexpr int steps = 24;
    std::pair<double, Pose> best{INFINITY, {}};
    for (int step = 0; step < steps; ++step) {
        const double angle = step * std::numbers::pi / 2 / steps;
        const Pose pose{{std::cos(angle), std::sin(angle)}};
        const auto [low, high] = extent_of(chart, pose);
        if (const double area = (high.x - low.x) * (high.y - low.y); area < best.first) best = {area, pose};
    }
    std::ranges::transform(chart.points, chart.points.begin(), best.second);
}

// The cells within half a cell of a chart.
struct Footprint {
    Pose pose;
    std::vector<Run> rows;
    int width = 0;
    int widest_row = 0;

    Footprint(const Chart& chart, const Point2& axis) : pose{axis} {
        const auto [low, high] = extent_of(chart, pose);
        pose.offset = Point2{0.501, 0.501} - low;
        rows.resize(static_cast<int>(high.y - low.y + 1.002) + 1);
        width = static_cast<int>(high.x - low.x + 1.002) + 1;
        for (const auto& [from, to] : chart.outline) cover(pose(chart.points[from]), pose(chart.points[to]));
        for (Run& row : rows) row = row.from == INT_MAX ? Run{0, 1} : row;
        widest_row = static_cast<int>(std::ranges::max_element(rows, {}, &Run::size) - rows.begin());
    }

    void cover(Point2 a, Point2 b) {
        if (a.y > b.y) std::swap(a, b);
        const auto x_at = [&](double y) {
            return y <= a.y ? a.x : y >= b.y ? b.x : std::lerp(a.x, b.x, (y - a.y) / (b.y - a.y));
        };
        for (int y = static_cast<int>(a.y - 0.5); y <= b.y + 0.5; ++y) {
            const auto [left, right] = std::minmax({x_at(y - 0.5), x_at(y + 1.5)});
            rows[y] = {std::min(rows[y].from, static_cast<int>(left - 0.5)),
                       std::max(rows[y].to, static_cast<int>(right + 1.5))};
        }
    }

    [[nodiscard]] int height() const { return static_cast<int>(rows.size()); }
};

// As wide as the atlas, and as high as it needs to be.
class Strip {
public:
    explicit Strip(int width) : width_(width) {}

    [[nodiscard]] int height() const { return static_cast<int>(free_.size()); }

    Pose place(const Chart& chart, double scale, int turns) {
        std::optional<Footprint> best;
        int best_x = 0, best_y = 0;
        for (int turn = 0; turn < turns; ++turn) {
            const double angle = 2 * std::numbers::pi * turn / turns;
            Footprint shape(chart, Point2{std::cos(angle), std::sin(angle)} * scale);
            if (turn > 0 && shape.width > width_) continue;
            // Tiny charts of one size are much alike, so rows that were too full for the last are not tried again.
            int lowest = 0;
            int& y = shape.width * shape.height() < 200 ? first_rows_[{shape.width, shape.height()}] : lowest;
            for (; !best || y + shape.height() < best_y + best->height(); ++y) {
                const int x = y >= height() ? 0 : leftmost_fit(shape, y);
                if (x < 0) continue;
                best_x = x;
                best_y = y;
                best = shape;
                break;
            }
        }
        occupy(*best, best_x, best_y);
        return {best->pose.axis, best->pose.offset + Point2{1.0 * best_x, 1.0 * best_y}};
    }

private:
    // The least shift from `x` on that puts the run into free cells of a row.
    [[nodiscard]] int slide(const Run& run, int x, int y) const {
        if (y >= height()) return x;
        for (const Run& gap : free_[y]) {
            if (gap.to >= x + run.to && gap.size() >= run.size()) return std::max(x, gap.from - run.from);
        }
        return width_;
    }

    [[nodiscard]] int leftmost_fit(const Footprint& shape, int y) const {
        int x = 0;
        for (int row = shape.widest_row, fitting = 0; fitting < shape.height(); row = (row + 1) % shape.height()) {
            const int next = slide(shape.rows[row], x, y + row);
            if (next + shape.width > width_) return -1;
            fitting = next == x ? fitting + 1 : 1;
            x = next;
        }
        return x;
    }

    void occupy(const Footprint& shape, int x, int y) {
        free_.resize(std::max(height(), y + shape.height()), {{0, width_}});
        for (const Run& run : shape.rows) {
            std::vector<Run>& gaps = free_[y++];
            const auto gap = std::ranges::find_if(gaps, [&](const Run& free) { return free.to >= x + run.to; });
            const Run before{std::exchange(gap->from, x + run.to), x + run.from};
            gaps.insert(gap, before);
            std::erase_if(gaps, [](const Run& free) { return free.size() < 2; });
        }
    }

    int width_;
    std::vector<std::vector<Run>> free_;
    std::map<std::pair<int, int>, int> first_rows_;
};

struct Layout {
    double scale = 0;
    int height = 0;
    std::vector<Pose> poses;
};

Layout lay_out(std::span<const Chart> charts, double scale, int cells) {
    Strip strip(cells);
    Layout layout{scale};
    for (const Chart& chart : charts)
        layout.poses.push_back(strip.place(chart, scale, layout.poses.size() < 200 ? 12 : 4));
    layout.height = strip.height();
    return layout;
}

// Height follows the square of the scale only roughly, so this takes a few tries.
Layout tightest_layout(std::span<const Chart> charts, int cells) {
    double area = 0, longest = 0;
    for (const Chart& chart : charts) {
        const auto [low, high] = extent_of(chart, {});
        area += chart.area();
        longest = std::max({longest, high.x - low.x, high.y - low.y});
    }
    Layout best;
    double scale = cells * std::sqrt(0.75 / area);
    for (int attempt = 0; attempt < (best.poses.empty() ? 24 : 5); ++attempt) {
        Layout layout = lay_out(charts, std::min(scale, (cells - 3) / longest), cells);
        const double slack = static_cast<double>(cells) / layout.height;
        scale = layout.scale * std::sqrt(slack) * (slack >= 1 ? 1.003 : 1 - 0.002 * (attempt + 1));
        if (slack >= 1 && layout.scale > best.scale) best = std::move(layout);
    }
    return best;
}

}  // namespace

void pack_charts(std::vector<Chart>& charts, int texture_size) {
    const int cells = std::min(most_cells, texture_size / 2);
    std::vector<std::pair<double, Chart>> by_area;
    for (Chart& chart : charts) {
        turn_to_smallest_box(chart);
        const auto [low, high] = extent_of(chart, {});
        by_area.emplace_back((high.x - low.x) * (high.y - low.y), std::move(chart));
    }
    std::ranges::stable_sort(by_area, std::greater{}, &std::pair<double, Chart>::first);
    for (std::size_t i = 0; i < charts.size(); ++i) charts[i] = std::move(by_area[i].second);

    const Layout layout = std::ssize(charts) * 5 < cells * cells ? tightest_layout(charts, cells) : Layout{};
    if (layout.poses.empty()) {
        throw Error("A texture of {} pixels is too small for this mesh: ask for a larger one, or for fewer faces.",
                    texture_size);
    }
    for (std::size_t i = 0; i < charts.size(); ++i) {
        for (Point2& point : charts[i].points) point = layout.poses[i](point) * (1.0 / cells);
    }
}

}  // namespace gradina

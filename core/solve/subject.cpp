#include "core/solve/subject.h"

#include <algorithm>
#include <array>
#include <map>

#include "core/solve/geometry.h"

namespace gradina {
namespace {

using Key = std::array<int, 3>;

struct Cell {
    std::vector<Vec3d> points;
    double framed = 0;
};

struct Lump {
    std::vector<Vec3d> points;
    double framed = 0;  // the mean over its points
    double weight = 0;  // its points, counted by how central they are
};

// Leaves out the cells that hold only stray points or that few views frame.
std::map<Key, Cell> occupied_cells(const Scene& scene, const std::vector<Vec3d>& points, const Focus& focus) {
    const double side = focus.distance / 50;
    std::map<Key, Cell> cells;
    for (const Vec3d& point : points) {
        const Vec3d at = (point - focus.point) / side;
        const auto whole = [](double value) { return static_cast<int>(std::floor(value)); };
        cells[{whole(at.x), whole(at.y), whole(at.z)}].points.push_back(point);
    }
    double most_framed = 0;
    for (auto& [key, cell] : cells) {
        cell.framed = framed_share(scene, mean(cell.points));
        most_framed = std::max(most_framed, cell.framed);
    }
    const std::size_t least = points.size() > 4 * cells.size() ? 3 : 1;
    std::erase_if(cells, [&](const auto& entry) {
        return entry.second.points.size() < least || entry.second.framed < 0.45 * most_framed;
    });
    return cells;
}

// Removes the first cell and all that connect to it.
Lump take_lump(std::map<Key, Cell>& cells, const Focus& focus) {
    Lump lump;
    for (std::vector<Key> open{cells.begin()->first}; !open.empty();) {
        const auto node = cells.extract(open.back());
        open.pop_back();
        if (node.empty()) continue;
        const auto& [points, framed] = node.mapped();
        const double off_centre = length(points[0] - focus.point) / (0.3 * focus.distance);
        lump.points.insert(lump.points.end(), points.begin(), points.end());
        lump.framed += framed * static_cast<double>(points.size());
        lump.weight += framed * std::exp(-off_centre * off_centre) * static_cast<double>(points.size());
        const auto [x, y, z] = node.key();
        for (int i = 0; i < 27; ++i) open.push_back({x + i % 3 - 1, y + i / 3 % 3 - 1, z + i / 9 - 1});
    }
    lump.framed /= static_cast<double>(lump.points.size());
    return lump;
}

}  // namespace

std::vector<Vec3d> pick_subject(const Scene& scene, const std::vector<Vec3d>& points, const Focus& focus) {
    std::vector<Lump> lumps;
    for (std::map<Key, Cell> cells = occupied_cells(scene, points, focus); !cells.empty();)
        lumps.push_back(take_lump(cells, focus));
    if (lumps.empty()) return {};
    std::ranges::sort(lumps, std::greater{}, &Lump::weight);

    // Other lumps belong if they are as well framed and close by: the tip of a thin part, or one of a group.
    std::vector<Vec3d> subject = lumps[0].points;
    for (std::size_t i = 1; i < lumps.size(); ++i) {
        const Vec3d centre = mean(lumps[i].points);
        const auto is_near = [&](const Vec3d& point) { return length(point - centre) < 0.12 * focus.distance; };
        const bool belongs = lumps[i].weight > 0.2 * lumps[0].weight ||
                             (lumps[i].points.size() >= 8 && std::ranges::any_of(subject, is_near));
        if (belongs && lumps[i].framed > 0.7 * lumps[0].framed)
            subject.insert(subject.end(), lumps[i].points.begin(), lumps[i].points.end());
    }
    return subject;
}

}  // namespace gradina

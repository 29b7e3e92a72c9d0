#include "core/mesh/chart.h"

#include <numeric>

#include "core/mesh/topology.h"

namespace gradina {
namespace {

constexpr double most_mean_stretch = 1.06;
constexpr double most_face_stretch = 3;
constexpr double most_rejected_share = 0.01;

// The faces as a mesh of their own, at a cost that follows their number.
Mesh cut_out(const Mesh& mesh, std::span<const Face> faces, std::vector<std::uint32_t>& sources) {
    for (const Face& face : faces) sources.insert(sources.end(), face.begin(), face.end());
    std::ranges::sort(sources);
    sources.erase(std::ranges::unique(sources).begin(), sources.end());
    Mesh piece = gather_vertices(mesh, sources);
    piece.faces.assign(faces.begin(), faces.end());
    for (Face& face : piece.faces) {
        for (std::uint32_t& vertex : face) vertex = std::ranges::lower_bound(sources, vertex) - sources.begin();
    }
    return piece;
}

// Widened if it is a sliver, so that it has an area.
std::vector<Point2> lay_down(const Mesh& piece) {
    const Face& face = piece.faces.front();
    const Vec3d u = (piece.positions[face[1]] - piece.positions[face[0]]).as<double>();
    const Vec3d v = (piece.positions[face[2]] - piece.positions[face[0]]).as<double>();
    const double base = length(u) + 1e-12;
    std::vector<Point2> points(3);
    points[face[1]] = {base, 0};
    points[face[2]] = {dot(u, v) / base, std::max(length(cross(u, v)) / base, 0.05 * std::max(base, length(v)))};
    return points;
}

// The root mean square of the surface's length per unit of the chart's (Sander et al., "Texture Mapping Progressive
// Meshes", 2001). Infinite if the face is turned over.
double stretch_of(const Mesh& piece, const Chart& chart, const Face& face) {
    Vec3d along_x{}, along_y{};
    for (int k = 0; k < 3; ++k) {
        const Point2 side = chart.points[face[(k + 2) % 3]] - chart.points[face[(k + 1) % 3]];
        along_x -= piece.positions[face[k]].as<double>() * side.y;
        along_y += piece.positions[face[k]].as<double>() * side.x;
    }
    const double area = chart.area(face);
    return area > 0 ? std::sqrt((dot(along_x, along_x) + dot(along_y, along_y)) / 2) / (2 * area) : INFINITY;
}

struct Side {
    std::uint32_t from, to, face;
    double left, right;
};

std::vector<Side> outline_of(const Chart& chart, std::span<const Face> neighbours, const std::vector<bool>& rejected) {
    std::vector<Side> sides;
    for (std::uint32_t face = 0; face < chart.faces.size(); ++face) {
        for (int k = 0; k < 3 && !rejected[face]; ++k) {
            if (neighbours[face][k] != no_index && !rejected[neighbours[face][k]]) continue;
            const std::uint32_t from = chart.faces[face][k], to = chart.faces[face][(k + 1) % 3];
            const auto [left, right] = std::minmax(chart.points[from].x, chart.points[to].x);
            sides.push_back({from, to, face, left, right});
        }
    }
    std::ranges::sort(sides, {}, &Side::left);
    return sides;
}

// Returns whether the outline crossed itself.
bool reject_crossings(const Chart& chart, std::span<const Side> sides, std::vector<bool>& rejected) {
    const auto straddles = [&](const Side& line, const Side& other) {
        const Point2 &a = chart.points[line.from], &b = chart.points[line.to];
        return turn(a, b, chart.points[other.from]) * turn(a, b, chart.points[other.to]) < 0;
    };
    bool found = false;
    for (auto a = sides.begin(); a != sides.end(); ++a) {
        for (auto b = a + 1; b != sides.end() && b->left <= a->right; ++b) {
            if (!straddles(*a, *b) || !straddles(*b, *a)) continue;
            const bool a_is_smaller = chart.area(chart.faces[a->face]) < chart.area(chart.faces[b->face]);
            if (!rejected[a->face] && !rejected[b->face]) rejected[a_is_smaller ? a->face : b->face] = true;
            found = true;
        }
    }
    return found;
}

// With no face turned over and no crossing, a chart overlaps itself only if part of its outline lies over other faces.
// The winding number just above a side tells. Returns whether any did.
bool reject_covered(const Chart& chart, std::span<const Side> sides, std::vector<bool>& rejected) {
    bool found = false;
    for (const Side& side : sides) {
        const Point2 middle = (chart.points[side.from] + chart.points[side.to]) * 0.5;
        int layers = chart.points[side.from].x < chart.points[side.to].x ? -1 : 0;  // its own face is above it
        for (const Side& other : sides) {
            if (other.left > middle.x) break;
            if (other.right <= middle.x || &other == &side) continue;
            const Point2 &a = chart.points[other.from], &b = chart.points[other.to];
            if ((turn(a, b, middle) > 0) == (b.x < a.x)) layers += b.x < a.x ? 1 : -1;
        }
        if (layers > 0 && side.left < side.right) found = rejected[side.face] = true;
    }
    return found;
}

// Scales the chart to the surface's area, and rejects the worst faces. Returns whether the rest is good enough.
bool reject_stretched(const Mesh& piece, Chart& chart, std::vector<bool>& rejected) {
    double area = 0;
    for (const Face& face : piece.faces) area += piece.area(face);
    const double scale = std::sqrt(area / chart.area());
    for (Point2& point : chart.points) point = point * scale;

    double squares = 0, lost = 0;
    for (std::size_t number = 0; number < piece.faces.size(); ++number) {
        const Face& face = piece.faces[number];
        const double stretch = stretch_of(piece, chart, face);
        rejected[number] = !(stretch < most_face_stretch);
        (rejected[number] ? lost : squares) += piece.area(face) * (rejected[number] ? 1 : stretch * stretch);
    }
    return lost <= most_rejected_share * area && squares <= most_mean_stretch * most_mean_stretch * (area - lost);
}

}  // namespace

double Chart::area() const {
    return std::accumulate(faces.begin(), faces.end(), 0.0,
                           [&](double sum, const Face& face) { return sum + area(face); });
}

std::optional<Chart> flatten_chart(const Mesh& mesh, std::span<const Face> faces) {
    Chart chart;
    const Mesh piece = cut_out(mesh, faces, chart.sources);
    chart.faces = piece.faces;
    chart.points = faces.size() == 1 ? lay_down(piece) : conformal_map(piece);
    std::vector<bool> rejected(faces.size());
    if (chart.points.empty() || (faces.size() > 1 && !reject_stretched(piece, chart, rejected))) return std::nullopt;

    const std::vector<Face> neighbours = face_neighbours(piece);
    std::vector<Side> sides;
    do {
        if (std::ranges::count(rejected, true) > most_rejected_share * faces.size()) return std::nullopt;
        sides = outline_of(chart, neighbours, rejected);
    } while (reject_crossings(chart, sides, rejected) || reject_covered(chart, sides, rejected));

    for (const Side& side : sides) chart.outline.push_back({side.from, side.to});
    chart.faces.clear();
    for (std::size_t number = 0; number < faces.size(); ++number) {
        rejected[number] ? chart.rejects.push_back(faces[number]) : chart.faces.push_back(piece.faces[number]);
    }
    return chart;
}

}  // namespace gradina

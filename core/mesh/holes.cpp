#include "core/mesh/holes.h"

#include <algorithm>
#include <limits>
#include <set>
#include <tuple>

#include "core/mesh/plane.h"

namespace gradina {
namespace {

// The mesh's edges between rim vertices, which a lid must not repeat.
EdgeSet edges_among(const Mesh& mesh, std::span<const Loop> rims) {
    std::vector<bool> on_rim(mesh.positions.size());
    for (const Loop& rim : rims) {
        for (const std::uint32_t vertex : rim) on_rim[vertex] = true;
    }
    EdgeSet edges;
    for (const Face& face : mesh.faces) {
        for (int k = 0; k < 3; ++k) {
            const std::uint32_t a = face[k], b = face[(k + 1) % 3];
            if (on_rim[a] && on_rim[b]) edges.insert({edge_key(a, b), edge_key(b, a)});
        }
    }
    return edges;
}

// Clips ears, shortest cut first. A rim that crosses itself as seen along the normal runs out of true ears, and then
// gives up its shortest false one, so every rim is closed.
class EarClipper {
public:
    EarClipper(const Mesh& mesh, const Loop& rim, const Vec3d& normal, const EdgeSet& taken)
        : mesh_(mesh), taken_(taken) {
        const Mat3d frame = frame_about(normal);
        const int count = static_cast<int>(rim.size());
        for (int i = 0; i < count; ++i) {
            corners_.push_back(
                {rim[i], flatten(frame, mesh.positions[rim[i]]), (i + count - 1) % count, (i + 1) % count});
            by_x_.emplace(corners_.back().at.x, i);
        }
        for (int i = 0; i < count; ++i) rate(i);
    }

    std::vector<Face> run() && {
        std::vector<Face> faces;
        while (ears_.size() >= 3) {
            const int tip = std::get<2>(ears_.extract(ears_.begin()).value());
            const Corner& corner = corners_[tip];
            faces.push_back({corners_[corner.previous].vertex, corner.vertex, corners_[corner.next].vertex});
            by_x_.erase({corner.at.x, tip});
            corners_[corner.previous].next = corner.next;
            corners_[corner.next].previous = corner.previous;
            rate(corner.previous);
            rate(corner.next);
        }
        return faces;
    }

private:
    using Rating = std::tuple<int, float, int>;  // how badly it fails to be an ear, the cut's length, the corner

    struct Corner {
        std::uint32_t vertex;
        Point2 at;
        int previous, next;
        Rating rating{-1, 0, 0};
    };

    [[nodiscard]] bool is_ear(const Corner& a, const Corner& b, const Corner& c) const {
        if (turn(a.at, b.at, c.at) <= 0) return false;
        const auto [left, right] = std::minmax({a.at.x, b.at.x, c.at.x});
        return std::none_of(by_x_.lower_bound({left, 0}), by_x_.upper_bound({right, corners_.size()}), [&](auto entry) {
            const Corner& p = corners_[entry.second];
            return turn(c.at, a.at, p.at) >= 0 && turn(a.at, b.at, p.at) >= 0 && turn(b.at, c.at, p.at) >= 0 &&
                   p.vertex != a.vertex && p.vertex != b.vertex && p.vertex != c.vertex;
        });
    }

    void rate(int tip) {
        Corner& corner = corners_[tip];
        const Corner &a = corners_[corner.previous], &c = corners_[corner.next];
        const int fault = taken_.contains(edge_key(a.vertex, c.vertex)) ? 2 : is_ear(a, corner, c) ? 0 : 1;
        ears_.erase(corner.rating);
        corner.rating = {fault, length(mesh_.positions[a.vertex] - mesh_.positions[c.vertex]), tip};
        ears_.insert(corner.rating);
    }

    const Mesh& mesh_;
    const EdgeSet& taken_;
    std::vector<Corner> corners_;
    std::set<std::pair<double, int>> by_x_;
    std::set<Rating> ears_;
};

void add_lid(Mesh& mesh, const Loop& rim, const Vec3d& normal, const EdgeSet& taken,
             const std::optional<Obstacle>& obstacle = {}) {
    std::vector<Face> lid = EarClipper(mesh, rim, normal, taken).run();
    refine_lid(mesh, lid, taken, obstacle);
    mesh.faces.insert(mesh.faces.end(), lid.begin(), lid.end());
}

bool encloses(const Mesh& mesh, const Mat3d& frame, const Loop& rim, std::uint32_t vertex) {
    const Point2 p = flatten(frame, mesh.positions[vertex]);
    bool inside = false;
    Point2 a = flatten(frame, mesh.positions[rim.back()]);
    for (const std::uint32_t next : rim) {
        const Point2 b = flatten(frame, mesh.positions[next]);
        if ((a.y > p.y) != (b.y > p.y) && (turn(a, b, p) > 0) == (b.y > a.y)) inside = !inside;
        a = b;
    }
    return inside;
}

// Whether a cut from the rim's corner towards a point starts into the area that the rim bounds.
bool opens_towards(const Mesh& mesh, const Mat3d& frame, const Loop& rim, std::size_t corner, const Point2& point) {
    const auto at = [&](std::size_t place) { return flatten(frame, mesh.positions[rim[place % rim.size()]]); };
    const Point2 a = at(corner + rim.size() - 1), b = at(corner), c = at(corner + 1);
    const bool left_of_in = turn(a, b, point) > 0, left_of_out = turn(b, c, point) > 0;
    return turn(a, b, c) > 0 ? left_of_in && left_of_out : left_of_in || left_of_out;
}

// Makes an opening part of the rim about it, by a cut there and back from the opening's corner of greatest x to the
// nearest corner further right. Openings must come from right to left, so that no cut crosses one that is yet to come.
void bridge(const Mesh& mesh, const Mat3d& frame, Loop& outer, const Loop& opening) {
    const Point2 from = flatten(frame, mesh.positions[opening.front()]);
    std::pair<double, std::size_t> best{std::numeric_limits<double>::max(), 0};
    for (std::size_t corner = 0; corner < outer.size(); ++corner) {
        const Point2 cut = flatten(frame, mesh.positions[outer[corner]]) - from;
        if (cut.x > 0 && opens_towards(mesh, frame, outer, corner, from)) {
            best = std::min(best, {std::hypot(cut.x, cut.y), corner});
        }
    }
    Loop detour{outer[best.second]};
    detour.insert(detour.end(), opening.begin(), opening.end());
    detour.push_back(opening.front());
    outer.insert(outer.begin() + static_cast<std::ptrdiff_t>(best.second), detour.begin(), detour.end());
}

}  // namespace

Vec3d lid_normal(const Mesh& mesh, const Loop& rim) {
    const auto spoke = [&](std::size_t i) { return (mesh.positions[rim[i]] - mesh.positions[rim[0]]).as<double>(); };
    Vec3d sum{};
    for (std::size_t i = 2; i < rim.size(); ++i) sum += cross(spoke(i - 1), spoke(i));
    return sum;
}

void fill_with_membranes(Mesh& mesh, std::span<const Loop> rims) {
    const EdgeSet taken = edges_among(mesh, rims);
    constexpr std::size_t long_rim = 100;
    std::optional<Tracer> surface;
    if (std::ranges::any_of(rims, [](const Loop& rim) { return rim.size() > long_rim; })) surface.emplace(mesh);
    for (const Loop& rim : rims) {
        const Vec3f normal = unit_or_up(lid_normal(mesh, rim).as<float>());
        add_lid(mesh, rim, normal.as<double>(), taken, Obstacle{rim.size() > long_rim ? &*surface : nullptr, normal});
    }
}

void fill_flat(Mesh& mesh, std::span<const Loop> rims, const Vec3d& normal) {
    const EdgeSet taken = edges_among(mesh, rims);
    const Mat3d frame = frame_about(normal);
    const auto area = [&](const Loop& rim) { return dot(lid_normal(mesh, rim), normal); };
    const auto x_of = [&](std::uint32_t vertex) { return flatten(frame, mesh.positions[vertex]).x; };

    std::vector<Loop> caps, openings;
    for (const Loop& rim : rims) (area(rim) >= 0 ? caps : openings).push_back(rim);
    std::ranges::sort(caps, {}, area);
    for (Loop& opening : openings) std::ranges::rotate(opening, std::ranges::max_element(opening, {}, x_of));
    std::ranges::sort(openings, {}, [&](const Loop& opening) { return -x_of(opening.front()); });

    for (const Loop& opening : openings) {
        const auto cap =
            std::ranges::find_if(caps, [&](const Loop& rim) { return encloses(mesh, frame, rim, opening[0]); });
        if (cap != caps.end()) {
            bridge(mesh, frame, *cap, opening);
        } else {
            add_lid(mesh, opening, -normal, taken);
        }
    }
    for (const Loop& cap : caps) add_lid(mesh, cap, normal, taken);
}

}  // namespace gradina

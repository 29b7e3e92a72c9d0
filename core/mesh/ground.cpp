#include "core/mesh/ground.h"

#include <algorithm>
#include <random>
#include <unordered_map>

#include "core/math/groups.h"
#include "core/math/statistics.h"
#include "core/mesh/topology.h"

namespace gradina {
namespace {

constexpr double least_cosine = 0.96;  // the region's up is wrong by 16 degrees at most

// One point for each `spacing` of area of the upward surface near the guess.
std::vector<Vec3f> level_points(const Mesh& mesh, const Region& region, double spacing) {
    const double reach = 0.12 * length(region.half_size);
    std::vector<Vec3f> points;
    double area = 0;
    for (const Face& face : mesh.faces) {
        if (mesh.normals[face[0]].z < 0.7F || std::abs(mesh.positions[face[0]].z - *region.ground) > reach) continue;
        area += mesh.area(face);
        while (spacing * points.size() < area) points.push_back(mesh.centre(face));
    }
    return points;
}

// Points count for more towards the box's sides, so that the flat top of a low subject is not taken for the ground.
double support(const Ground& plane, std::span<const Vec3f> points, const Region& region, double tolerance) {
    double sum = 0;
    for (const Vec3f& p : points) {
        const double out = std::max(std::abs(p.x) / region.half_size.x, std::abs(p.y) / region.half_size.y);
        if (std::abs(plane.height_of(p)) < tolerance) sum += (out * out) * (out * out);
    }
    return sum;
}

Ground best_random_plane(std::span<const Vec3f> points, const Region& region, double tolerance) {
    std::mt19937 random(1);
    const auto pick = [&] { return points[random() % points.size()]; };
    Ground best{.level = *region.ground};
    double most = 0;
    for (int attempt = 0; attempt < 300; ++attempt) {
        const Vec3f a = pick(), b = pick(), c = pick();
        const Vec3d normal = unit_or_up(cross(b - a, c - a)).as<double>();
        const Vec3d up = normalized(normal.z < 0 ? -normal : normal);
        const Ground plane{up, dot(up, a.as<double>())};
        const double votes = up.z > least_cosine ? support(plane, points, region, tolerance) : 0;
        if (votes > most) std::tie(best, most) = std::pair(plane, votes);
    }
    return best;
}

// Least squares for z = ax + by + c over the points within tolerance, by Cramer's rule.
Ground refit(const Ground& plane, std::span<const Vec3f> points, double tolerance) {
    Mat3d normal{};
    Vec3d target{};
    for (const Vec3f& point : points) {
        if (std::abs(plane.height_of(point)) > tolerance) continue;
        const Vec3d row{point.x, point.y, 1};
        for (int k = 0; k < 3; ++k) normal[k] += row * row[k];
        target += row * static_cast<double>(point.z);
    }
    const Mat3d adjugate{cross(normal.y, normal.z), cross(normal.z, normal.x), cross(normal.x, normal.y)};
    const Vec3d fit = adjugate * target / dot(normal.x, adjugate.x);
    const Vec3d up = normalized(Vec3d{-fit.x, -fit.y, 1});
    return up.z > least_cosine ? Ground{up, fit.z * up.z} : plane;
}

}  // namespace

Ground fit_ground(const Mesh& mesh, const Region& region, float voxel) {
    constexpr std::size_t full_floor = 10'000;  // points, if the ground covered the box's floor
    const std::vector<Vec3f> points =
        level_points(mesh, region, 4 * region.half_size.x * region.half_size.y / full_floor);
    if (points.size() < full_floor / 20) return {{0, 0, 1}, *region.ground, voxel};

    const double tolerance = std::max<double>(voxel, 0.004 * length(region.half_size));
    Ground ground = best_random_plane(points, region, tolerance);
    for (int round = 0; round < 3; ++round) ground = refit(ground, points, 2 * tolerance);

    std::vector<double> errors{0};
    for (const Vec3f& point : points) {
        if (const double error = std::abs(ground.height_of(point)); error < 6 * tolerance) errors.push_back(error);
    }
    ground.relief = voxel + 5 * median(errors);
    return ground;
}

// Faces join from the top down. While the cut is clear of the ground, what they add to the tall pieces is mostly wall.
Ground lowered_to_foot(const Ground& ground, const Mesh& mesh, const Region& region, float voxel) {
    constexpr int steps = 24;
    const double deepest = 0.04 * length(region.half_size) + voxel;
    const auto depth = [&](std::uint32_t vertex) { return ground.relief - ground.height_of(mesh.positions[vertex]); };
    const auto tall = static_cast<std::uint32_t>(mesh.positions.size());
    Groups groups(tall + 1);
    for (std::uint32_t vertex = 0; vertex < tall; ++vertex) {
        if (depth(vertex) < -deepest) groups.join(vertex, tall);
    }
    std::vector<std::vector<Face>> layers(steps + 1);  // the first is all that lies above the cut
    for (const Face& face : mesh.faces) {
        const double layer =
            std::ceil(steps * std::max({depth(face[0]), depth(face[1]), depth(face[2]), 0.0}) / deepest);
        if (layer <= steps) layers[static_cast<std::size_t>(layer)].push_back(face);
    }

    const auto is_clear_to = [&](int last) {
        double lead_of_wall = 0;
        for (const std::vector<Face>& layer : std::span(layers).subspan(1, last)) {
            for (const Face& face : layer) {
                if (groups.find(face[0]) != groups.find(tall)) continue;
                if (mesh.positions[face[0]].z < -region.half_size.z) return false;
                lead_of_wall += mesh.area(face) * (mesh.normals[face[0]].z > 0.7F ? -2 : 1);
            }
        }
        return lead_of_wall > 0;
    };
    int reached = 0;
    for (int layer = 0; layer <= steps; ++layer) {
        for (const Face& face : layers[layer]) {
            groups.join(face[0], face[1]);
            groups.join(face[0], face[2]);
        }
        if (is_clear_to(layer)) reached = layer;
    }
    const double sunk = deepest * reached / steps - voxel;
    if (sunk < 0.015 * length(region.half_size))
        return ground;  // so little would only bring in crumbs of a rough ground
    return {ground.up, ground.level - sunk, ground.relief};
}

Mesh cut_above(Mesh mesh, const Ground& ground, float voxel) {
    mesh.normals = {};
    std::vector<float> heights(mesh.positions.size());
    std::ranges::transform(mesh.positions, heights.begin(), [&](Vec3f& point) {
        const auto height = static_cast<float>(ground.height_of(point) - ground.relief);
        const float clear = std::copysign(std::max(std::abs(height), voxel / 50), height);  // or a split would pinch
        point += ground.up.as<float>() * (clear - height);
        return clear;
    });

    std::unordered_map<std::uint64_t, std::uint32_t> splits;
    const auto split = [&](std::uint32_t above, std::uint32_t below) {
        const auto [entry, is_new] = splits.emplace(edge_key(above, below), mesh.positions.size());
        if (is_new) {
            const float t = heights[above] / (heights[above] - heights[below]);
            mesh.positions.push_back(mesh.positions[above] + (mesh.positions[below] - mesh.positions[above]) * t);
            mesh.colours.push_back(mesh.colours[above]);
        }
        return entry->second;
    };

    std::vector<Face> faces;
    Loop kept;
    for (const Face& face : mesh.faces) {
        kept.clear();
        for (const std::uint32_t a : face) {
            const std::uint32_t b = after(face, a);
            if (heights[a] > 0) kept.push_back(a);
            if ((heights[a] > 0) != (heights[b] > 0)) kept.push_back(heights[a] > 0 ? split(a, b) : split(b, a));
        }
        for (std::size_t i = 2; i < kept.size(); ++i) faces.push_back({kept[0], kept[i - 1], kept[i]});
    }
    return with_faces(mesh, std::move(faces));
}

}  // namespace gradina

#include "core/mesh/floaters.h"

#include <unordered_set>

#include "core/mesh/topology.h"

namespace gradina {
namespace {

constexpr float gap_voxels = 4;        // a fragment within one to two of these of kept surface may be part of it
constexpr float fragment_voxels = 10;  // if it is this long

struct Piece {
    std::vector<Vec3f> points;
    double area = 0;
    double central_area = 0;
    double outmost = 0;  // 0 on the region's axis, 1 at its sides
    bool kept = false;

    [[nodiscard]] float extent() const { return length(bounds(points).size()); }
};

std::vector<Piece> measure(const Mesh& mesh, const Pieces& numbers, const Region& region) {
    std::vector<Piece> pieces(numbers.count);
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        pieces[numbers.of_vertex[vertex]].points.push_back(mesh.positions[vertex]);
    }
    for (const Face& face : mesh.faces) {
        Piece& piece = pieces[numbers.of_vertex[face[0]]];
        const Vec3f& p = mesh.positions[face[0]];
        const double out = std::max(std::abs(p.x) / region.half_size.x, std::abs(p.y) / region.half_size.y);
        const double area = mesh.area(face);
        piece.area += area;
        piece.central_area += area * std::max(1 - out, 0.05) * std::max(1 - out, 0.05);
        piece.outmost = std::max(piece.outmost, out);
    }
    return pieces;
}

// The cells of a coarse lattice that hold kept surface.
class Occupancy {
public:
    explicit Occupancy(float cell) : cell_(cell) {}

    void add(const Piece& piece) {
        for (const Vec3f& point : piece.points) cells_.insert(key(point));
    }

    [[nodiscard]] bool is_near(const Piece& piece) const {
        for (std::size_t i = 0; i < piece.points.size(); i += 4) {
            for (int n = 0; n < 27; ++n) {
                const Vec3i step{n % 3 - 1, n / 3 % 3 - 1, n / 9 - 1};
                if (cells_.contains(key(piece.points[i] + step.as<float>() * cell_))) return true;
            }
        }
        return false;
    }

private:
    [[nodiscard]] std::uint64_t key(const Vec3f& point) const {
        const auto index = [&](float value) { return static_cast<std::uint64_t>(value / cell_ + (1 << 20)); };
        return index(point.x) | index(point.y) << 21 | index(point.z) << 42;
    }

    float cell_;
    std::unordered_set<std::uint64_t> cells_;
};

void keep_chains(std::vector<Piece>& pieces, std::vector<Piece*> fragments, float voxel) {
    if (fragments.empty()) return;
    Occupancy occupancy(gap_voxels * voxel);
    for (const Piece& piece : pieces) {
        if (piece.kept) occupancy.add(piece);
    }
    const auto join = [&](Piece* fragment) {
        fragment->kept = occupancy.is_near(*fragment);
        if (fragment->kept) occupancy.add(*fragment);
        return fragment->kept;
    };
    while (std::erase_if(fragments, join) > 0) {
    }
}

bool stands_on(const Piece& piece, const Ground& ground) {
    return std::ranges::any_of(piece.points, [&](const Vec3f& point) { return ground.is_on_cut(point); });
}

bool is_bump(const Piece& piece, const Ground& ground, double limit) {
    return std::ranges::all_of(piece.points,
                               [&](const Vec3f& p) { return ground.height_of(p) < ground.relief + limit; });
}

}  // namespace

Mesh remove_floaters(Mesh mesh, const Region& region, float voxel, bool isolate, const std::optional<Ground>& cut) {
    const Pieces numbers = connected_pieces(mesh.positions.size(), mesh.faces);
    std::vector<Piece> pieces = measure(mesh, numbers, region);
    if (pieces.empty()) return mesh;
    Piece& main = *std::ranges::max_element(pieces, {}, isolate ? &Piece::central_area : &Piece::area);
    main.kept = true;

    const double large = main.area * (isolate ? 0.03 : 0.003);
    const double bump_height = 0.03 * main.extent();
    std::vector<Piece*> fragments;
    for (Piece& piece : pieces) {
        if (piece.kept || (isolate && piece.outmost > 0.97) || (cut && is_bump(piece, *cut, bump_height))) continue;
        piece.kept = piece.area > large || (cut && stands_on(piece, *cut));
        if (!piece.kept && piece.extent() > fragment_voxels * voxel) fragments.push_back(&piece);
    }
    keep_chains(pieces, std::move(fragments), voxel);

    std::erase_if(mesh.faces, [&](const Face& face) { return !pieces[numbers.of_vertex[face[0]]].kept; });
    return with_faces(mesh, std::move(mesh.faces));
}

Mesh largest_piece(Mesh mesh) {
    const Pieces numbers = connected_pieces(mesh.positions.size(), mesh.faces);
    const std::vector<Piece> pieces = measure(mesh, numbers, {});
    const auto largest = std::ranges::max_element(pieces, {}, &Piece::area) - pieces.begin();
    std::erase_if(mesh.faces, [&](const Face& face) { return numbers.of_vertex[face[0]] != largest; });
    return with_faces(mesh, std::move(mesh.faces));
}

}  // namespace gradina

// Marching cubes in two passes over the bricks: one counts, and one writes straight into the finished arrays.
#include "core/mesh/extract.h"

#include <algorithm>
#include <bit>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "core/base/thread_pool.h"
#include "core/mesh/cube_cases.h"
#include "core/mesh/simplify.h"
#include "core/mesh/topology.h"

namespace gradina {
namespace {

using Brick = SurfaceField::Brick;
constexpr int brick_side = SurfaceField::side;
constexpr int absent = -1;

constexpr Vec3i corner_offset(int corner) { return {corner & 1, corner >> 1 & 1, corner >> 2}; }

// For a point from 0 to `brick_side` on each axis: which of a block's eight bricks holds it, and where.
int holder_of(const Vec3i& p) { return p.x >> 3 | (p.y >> 3) << 1 | (p.z >> 3) << 2; }
int index_of(const Vec3i& p) { return (p.x & 7) + brick_side * ((p.y & 7) + brick_side * (p.z & 7)); }
static_assert(brick_side == 8);

std::uint64_t morton_code(const Vec3i& position) {
    std::uint64_t code = 0;
    for (int bit = 0; bit < 63; ++bit) code |= static_cast<std::uint64_t>(position[bit % 3] >> (bit / 3) & 1) << bit;
    return code;
}

// A brick's share of the mesh: the cells and lattice edges that start at its points.
struct Block {
    std::uint64_t code = 0;
    const Brick* brick = nullptr;
    std::array<int, 8> around{};                // this block and the seven above it, by corner
    std::array<std::uint64_t, 24> crossed{};    // a bit per edge, at 3 * point + axis
    std::array<std::uint16_t, 24> preceding{};  // the bits set in earlier words
    std::uint32_t vertices = 0, faces = 0;
    std::uint32_t first_vertex = 0, first_face = 0;

    [[nodiscard]] std::uint32_t vertex_on(int edge) const {
        const std::uint64_t lower = crossed[edge / 64] & ((std::uint64_t{1} << edge % 64) - 1);
        return first_vertex + preceding[edge / 64] + std::popcount(lower);
    }
};

class Extraction {
public:
    explicit Extraction(const SurfaceField& field) : field_(field) {
        blocks_.reserve(field.bricks.size());
        for (const Brick& brick : field.bricks) blocks_.push_back({morton_code(brick.position), &brick});
        std::ranges::sort(blocks_, {}, &Block::code);
    }

    Mesh run(std::size_t most_faces, const Progress& progress) && {
        ThreadPool pool;
        pool.for_each(static_cast<int>(blocks_.size()), [&](int index, int /*worker*/) { survey(blocks_[index]); });
        number_parts();
        Mesh mesh =
            faces_ <= most_faces ? whole(pool) : thinned(pool, static_cast<double>(most_faces) / faces_, progress);
        compute_normals(mesh);
        return mesh;
    }

private:
    // Rows of nine points along x, a bit for each, at [z][y].
    struct Signs {
        std::array<std::array<unsigned, brick_side + 1>, brick_side + 1> inside{}, stored{};
    };

    [[nodiscard]] int find(const Vec3i& position) const {
        const auto found = std::ranges::lower_bound(blocks_, morton_code(position), {}, &Block::code);
        const bool there = found != blocks_.end() && found->brick->position == position;
        return there ? static_cast<int>(found - blocks_.begin()) : absent;
    }

    [[nodiscard]] const Brick* brick_at(const Block& block, const Vec3i& point) const {
        const int holder = block.around[holder_of(point)];
        return holder == absent ? nullptr : blocks_[holder].brick;
    }

    [[nodiscard]] Signs signs_of(const Block& block) const {
        Signs signs;
        const auto read = [&](const Vec3i& start, int count) {
            const Brick* brick = brick_at(block, start);
            if (brick == nullptr) return;
            const float* row = &brick->distance[index_of(start)];
            for (int x = 0; x < count; ++x) signs.inside[start.z][start.y] |= unsigned{row[x] < 0} << (start.x + x);
            signs.stored[start.z][start.y] |= ((1U << count) - 1) << start.x;
        };
        for (int z = 0; z <= brick_side; ++z) {
            for (int y = 0; y <= brick_side; ++y) {
                read({0, y, z}, brick_side);
                read({brick_side, y, z}, 1);
            }
        }
        return signs;
    }

    // Calls `visit(cell, triangles)` for the cells that hold surface.
    template <class Visit>
    static void for_each_cell(const Signs& signs, const Visit& visit) {
        const auto& cases = cube_cases();
        for (int row = 0; row < brick_side * brick_side; ++row) {
            const int y = row % brick_side, z = row / brick_side;
            const auto corners = [&](const auto& rows, int x) {
                return (rows[z][y] >> x & 3) | (rows[z][y + 1] >> x & 3) << 2 | (rows[z + 1][y] >> x & 3) << 4 |
                       (rows[z + 1][y + 1] >> x & 3) << 6;
            };
            for (int x = 0; x < brick_side; ++x) {
                const CubeCase& triangles = cases[corners(signs.inside, x)];
                if (triangles.count > 0 && corners(signs.stored, x) == 255) visit(Vec3i{x, y, z}, triangles);
            }
        }
    }

    static void mark_crossings(const Signs& signs, Block& block) {
        const auto& [in, stored] = signs;
        for (int row = 0; row < brick_side * brick_side; ++row) {
            const int y = row % brick_side, z = row / brick_side;
            const std::array changes{(in[z][y] ^ in[z][y] >> 1) & stored[z][y] >> 1,
                                     (in[z][y] ^ in[z][y + 1]) & stored[z][y + 1],
                                     (in[z][y] ^ in[z + 1][y]) & stored[z + 1][y]};
            for (int axis = 0; axis < 3; ++axis) {
                for (unsigned bits = changes[axis] & 255; bits != 0; bits &= bits - 1) {
                    const int edge = 3 * (row * brick_side + std::countr_zero(bits)) + axis;
                    block.crossed[edge / 64] |= std::uint64_t{1} << edge % 64;
                }
            }
        }
    }

    void survey(Block& block) const {
        for (int corner = 0; corner < 8; ++corner) {
            block.around[corner] = find(block.brick->position + corner_offset(corner));
        }
        const Signs signs = signs_of(block);
        mark_crossings(signs, block);
        for (std::size_t word = 0; word < block.crossed.size(); ++word) {
            block.preceding[word] = block.vertices;
            block.vertices += std::popcount(block.crossed[word]);
        }
        for_each_cell(signs, [&](const Vec3i& /*cell*/, const CubeCase& triangles) { block.faces += triangles.count; });
    }

    void number_parts() {
        for (Block& block : blocks_) {
            block.first_vertex = std::exchange(vertices_, vertices_ + block.vertices);
            block.first_face = std::exchange(faces_, faces_ + block.faces);
        }
    }

    [[nodiscard]] std::pair<Vec3f, Rgba> vertex_of(const Block& block, int edge) const {
        constexpr float clearance = 0.01F;  // from lattice points, so that no two vertices coincide
        const int from = edge / 3;
        const Vec3i start{from % brick_side, from / brick_side % brick_side, from / (brick_side * brick_side)};
        const Vec3i step = corner_offset(1 << edge % 3);
        const Brick& near = *block.brick;
        const Brick& far = *brick_at(block, start + step);
        const int to = index_of(start + step);
        const float t = std::fmin(std::fmax(near.distance[from] / (near.distance[from] - far.distance[to]), clearance),
                                  1 - clearance);
        const Vec3f lattice = (near.position * brick_side + start).as<float>() + step.as<float>() * t;
        return {field_.origin + lattice * field_.voxel,
                as_rgba(as_vector(near.colour[from]) * (1 - t) + as_vector(far.colour[to]) * t)};
    }

    // `number(owner, edge)` gives the number that a vertex is to have.
    template <class Number>
    void write_faces(const Block& block, Face* out, const Number& number) const {
        if (block.faces == 0) return;
        for_each_cell(signs_of(block), [&](const Vec3i& cell, const CubeCase& triangles) {
            const auto vertex_on = [&](const CubeEdge& edge) {
                const Vec3i start = cell + corner_offset(edge.corner);
                return number(blocks_[block.around[holder_of(start)]], 3 * index_of(start) + edge.axis);
            };
            for (int i = 0; i < triangles.count; ++i)
                std::ranges::transform(triangles.triangles[i], out++->begin(), vertex_on);
        });
    }

    Mesh whole(ThreadPool& pool) const {
        Mesh mesh{.positions = std::vector<Vec3f>(vertices_),
                  .colours = std::vector<Rgba>(vertices_),
                  .faces = std::vector<Face>(faces_)};
        pool.for_each(static_cast<int>(blocks_.size()), [&](int index, int /*worker*/) {
            const Block& block = blocks_[index];
            std::uint32_t vertex = block.first_vertex;
            for (int word = 0; word < std::ssize(block.crossed); ++word) {
                for (std::uint64_t bits = block.crossed[word]; bits != 0; bits &= bits - 1, ++vertex) {
                    std::tie(mesh.positions[vertex], mesh.colours[vertex]) =
                        vertex_of(block, 64 * word + std::countr_zero(bits));
                }
            }
            write_faces(block, mesh.faces.data() + block.first_face,
                        [](const Block& owner, int edge) { return owner.vertex_on(edge); });
        });
        return mesh;
    }

    // With its own copies of the vertices that it shares with other runs.
    [[nodiscard]] Mesh mesh_of(std::span<const Block> run) const {
        Mesh mesh{.faces = std::vector<Face>(run.back().first_face + run.back().faces - run.front().first_face)};
        std::unordered_map<std::uint32_t, std::uint32_t> numbers;
        for (const Block& block : run) {
            write_faces(block, mesh.faces.data() + (block.first_face - run.front().first_face),
                        [&](const Block& owner, int edge) {
                            const auto [entry, is_new] = numbers.try_emplace(owner.vertex_on(edge), numbers.size());
                            if (is_new)
                                std::tie(mesh.positions.emplace_back(), mesh.colours.emplace_back()) =
                                    vertex_of(owner, edge);
                            return entry->second;
                        });
        }
        return mesh;
    }

    Mesh thinned(ThreadPool& pool, double share, const Progress& progress) const {
        constexpr std::size_t run_length = 1024;
        std::vector<Mesh> parts((blocks_.size() + run_length - 1) / run_length);
        pool.for_each(static_cast<int>(parts.size()), [&](int index, int /*worker*/) {
            progress.advance(static_cast<double>(index) / parts.size(), "Extracting the surface in blocks");
            const std::span<const Block> rest = std::span(blocks_).subspan(index * run_length);
            parts[index] = thin_evenly(mesh_of(rest.first(std::min(run_length, rest.size()))), share);
        });
        return stitch(std::move(parts));
    }

    const SurfaceField& field_;
    std::vector<Block> blocks_;
    std::uint32_t vertices_ = 0, faces_ = 0;
};

}  // namespace

Mesh extract_surface(const SurfaceField& field, std::size_t most_faces, const Progress& progress) {
    return Extraction(field).run(most_faces, progress);
}

}  // namespace gradina

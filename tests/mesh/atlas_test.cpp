#include "core/mesh/atlas.h"

#include <gtest/gtest.h>

#include "core/base/error.h"
#include "core/mesh/extract.h"
#include "core/mesh/plane.h"
#include "core/mesh/simplify.h"
#include "core/mesh/topology.h"
#include "tests/support/mesh_checks.h"
#include "tools/synthetic/noise.h"
#include "tools/synthetic/shapes.h"

namespace gradina {
namespace {

Mesh lumpy_ball(float roughness, int seed) {
    const synthetic::Solid ball = [&](const Vec3f& p) {
        return 0.25F * (length(p) - 0.8F + roughness * synthetic::fractal(p * 3.0F + Vec3f{9.0F * seed, 0, 0}, 3).x);
    };
    return simplify(extract_surface(synthetic::sample_field(ball, {1.5F, 1.5F, 1.5F}, 0.03F)), 6000, {});
}

std::array<Point2, 3> in_pixels(const Mesh& mesh, const Face& face, double size) {
    const auto at = [&](int k) { return Point2{mesh.uvs[face[k]].u, mesh.uvs[face[k]].v} * size; };
    return {at(0), at(1), at(2)};
}

// The chart at each pixel's centre, or -1. Fails the test if two faces hold one.
std::vector<int> chart_picture(const Mesh& mesh, int size) {
    const Pieces charts = connected_pieces(mesh.positions.size(), mesh.faces);
    std::vector<int> picture(static_cast<std::size_t>(size) * size, -1);
    for (const Face& face : mesh.faces) {
        const auto [a, b, c] = in_pixels(mesh, face, size);
        for (int y = static_cast<int>(std::min({a.y, b.y, c.y})); y < std::max({a.y, b.y, c.y}); ++y) {
            for (int x = static_cast<int>(std::min({a.x, b.x, c.x})); x < std::max({a.x, b.x, c.x}); ++x) {
                const Point2 p{x + 0.5, y + 0.5};
                if (turn(a, b, p) <= 0 || turn(b, c, p) <= 0 || turn(c, a, p) <= 0) continue;
                EXPECT_EQ(picture.at(y * size + x), -1) << "overlap at " << x << ", " << y;
                picture[y * size + x] = static_cast<int>(charts.of_vertex[face[0]]);
            }
        }
    }
    return picture;
}

TEST(Unwrap, NeverOverlapsMirrorsOrTears) {
    for (int seed = 0; seed < 4; ++seed) {
        const Mesh plain = lumpy_ball(0.1F * seed, seed);
        const Mesh mesh = unwrap(plain, 512, {});
        EXPECT_EQ(mesh.faces.size(), plain.faces.size());
        EXPECT_TRUE(flaws_of(mesh).watertight());
        for (const Face& face : mesh.faces) {
            const auto [a, b, c] = in_pixels(mesh, face, 1);
            ASSERT_GT(turn(a, b, c), 0);
            ASSERT_TRUE(a.x > 0 && a.x < 1 && a.y > 0 && a.y < 1);
        }
        EXPECT_LT(std::ranges::count(chart_picture(mesh, 1024), -1), 1024 * 1024 / 2);
    }
}

TEST(Unwrap, FillsTheAtlasWithFewEvenPaddedCharts) {
    constexpr int size = 2048;
    const Mesh mesh = unwrap(lumpy_ball(0.1F, 1), size, {});
    EXPECT_LT(connected_pieces(mesh.positions.size(), mesh.faces).count, 250U);

    const std::vector<int> picture = chart_picture(mesh, size);
    const double fill = 1 - static_cast<double>(std::ranges::count(picture, -1)) / size / size;
    EXPECT_GT(fill, 0.7);
    for (int pixel = 0; pixel < size * (size - 2); ++pixel) {
        for (const int step : {1, 2, size, 2 * size}) {
            ASSERT_TRUE(picture[pixel] < 0 || picture[pixel + step] < 0 || picture[pixel] == picture[pixel + step]);
        }
    }
    const double area = area_of(mesh);
    double unevenness = 0;
    for (const Face& face : mesh.faces) {
        const auto [a, b, c] = in_pixels(mesh, face, 1);
        unevenness += std::abs(turn(a, b, c) / 2 / fill - mesh.area(face) / area);
    }
    EXPECT_LT(unevenness, 0.2);
}

TEST(Unwrap, SaysSoIfTheTextureIsTooSmall) {
    Mesh confetti;
    for (std::uint32_t i = 0; i < 3000; i += 3) {
        confetti.positions.insert(confetti.positions.end(), {{0, 0, 1.0F * i}, {1, 0, 1.0F * i}, {0, 1, 1.0F * i}});
        confetti.faces.push_back({i, i + 1, i + 2});
    }
    EXPECT_THROW(unwrap(confetti, 64, {}), Error);
}

TEST(Tangents, FollowUAndSplitWhereTheUvsAreMirrored) {
    Mesh mesh{.positions = {{0, 0, 0}, {0, 1, 0}, {1, 0, 0}, {-1, 0, 0}},
              .uvs = {{0, 0}, {0, 1}, {1, 0}, {1, 0}},
              .faces = {{0, 2, 1}, {0, 1, 3}}};
    compute_normals(mesh);
    compute_tangents(mesh);
    for (const float side : {1.0F, -1.0F}) {
        for (const std::uint32_t vertex : mesh.faces[side > 0 ? 0 : 1]) {
            EXPECT_NEAR(mesh.tangents[vertex].direction.x, side, 1e-6);
            EXPECT_EQ(mesh.tangents[vertex].sign, side);
        }
    }
}

}  // namespace
}  // namespace gradina

#include "core/mesh/simplify.h"

#include <gtest/gtest.h>

#include "core/mesh/extract.h"
#include "tests/support/mesh_checks.h"
#include "tools/synthetic/noise.h"
#include "tools/synthetic/shapes.h"

namespace gradina {
namespace {

TEST(Simplify, MeetsTheBudgetAndKeepsTheShapeWhenWorkedInBlocks) {
    const synthetic::Solid figure = [](const Vec3f& p) {
        return distance(synthetic::Shape::figure, p + Vec3f{0, 0, 0.5F});
    };
    const Mesh full = extract_surface(synthetic::sample_field(figure, {0.7F, 0.7F, 0.7F}, 0.005F));
    ASSERT_GT(full.faces.size(), 200'000U);
    const Mesh mesh = simplify(full, 5000, {});
    EXPECT_LE(mesh.faces.size(), 5000U);
    EXPECT_GT(mesh.faces.size(), 4900U);
    EXPECT_TRUE(flaws_of(mesh).watertight());
    for (const Face& face : mesh.faces) ASSERT_LT(std::abs(figure(mesh.centre(face))), 0.004);
}

TEST(Simplify, KeepsATangleOfThinPartsWatertight) {
    for (int seed = 0; seed < 4; ++seed) {
        const synthetic::Solid sponge = [&](const Vec3f& p) {
            return std::max(length(p) - 1, 0.1F * (0.2F + synthetic::noise(p * 5.0F + Vec3f{9.0F * seed, 0, 0}).x));
        };
        const Mesh mesh =
            simplify(extract_surface(synthetic::sample_field(sponge, {1.2F, 1.2F, 1.2F}, 0.05F)), 1500, {});
        EXPECT_LE(mesh.faces.size(), 1500U);
        EXPECT_TRUE(flaws_of(mesh).watertight()) << seed;
    }
}

}  // namespace
}  // namespace gradina

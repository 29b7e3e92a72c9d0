#include "core/train/walls.h"

#include <ATen/ops/arange.h>
#include <gtest/gtest.h>

#include <array>

namespace gradina {
namespace {

// Stereo has seen a sloping floor for x below 24, a pit in it, and the top of a table. The rest is taken for air.
TEST(Walls, AFloorGoesOnWhereNothingWasSeenButATableDoesNot) {
    const at::Tensor steps = at::arange(48.0);
    const at::Tensor x = steps.expand({48, 48, 48});
    const at::Tensor y = x.transpose(1, 2);
    const at::Tensor z = x.transpose(0, 2);
    const at::Tensor floor = (z - 8.3 - 0.02 * x).clamp(-4, 4);
    const at::Tensor seen = x < 24;
    const at::Tensor table = ((z - 20.3).abs() - 2).where(y < 12, 4);
    const at::Tensor pit = (x > 4) & (x < 9) & (y > 30) & (y < 35);
    const at::Tensor found = floor.minimum(table).where(seen & ~pit, 4).contiguous();
    const std::array views{kernels::ViewGeometry{.centre = {10, 20, 40}}};

    const at::Tensor result = with_walls_continued(found, seen * 10.0, views);
    EXPECT_LT((result - floor).slice(2, 24).abs().max().item<float>(), 0.1);
    EXPECT_LT((result - found).slice(2, 0, 24).abs().max().item<float>(), 0.1) << "what was seen stays";
    EXPECT_TRUE(with_walls_continued(found * 0 + 4, seen * 0.0, views).eq(4).all().item<bool>());
}

}  // namespace
}  // namespace gradina

#include "core/train/scaling.h"

#include <gmock/gmock.h>

#include <sstream>

#include "core/cpu/cpu_ranks.h"
#include "core/train/ball_scene.h"

namespace gradina {
namespace {

TEST(Scaling, ReportsEachNumberOfRanksAndThenTheModel) {
    std::ostringstream out;
    report_scaling(ball_scene(12, 40), {.quality = Quality::draft}, cpu_ranks(2, 1), {.pcie_limit = true}, out);
    EXPECT_THAT(out.str(),
                testing::ContainsRegex("\n +1 +[0-9.]+ +1.00 .*\n +2 .*not measured.*256k.* 8 in [0-9.]+ s"));
    EXPECT_THAT(out.str(), testing::Not(testing::HasSubstr("nan")));
}

}  // namespace
}  // namespace gradina

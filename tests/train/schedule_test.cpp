#include "core/train/schedule.h"

#include <gtest/gtest.h>

namespace gradina {
namespace {

TEST(Schedule, ALongerRunLooksBehindForNoMoreRays) {
    const auto rays_of_looking_behind = [](double run_rays) {
        constexpr int steps = 2000;
        double sum = 0;
        for (int step = 0; step < steps; ++step) sum += settings_at({(step + 0.5) / steps, 0, run_rays}).lumps;
        return sum / steps * run_rays;
    };
    const double in_a_draft = rays_of_looking_behind(20e6);
    EXPECT_GT(in_a_draft, 5e6);
    for (const double rays : {100e6, 400e6}) EXPECT_NEAR(rays_of_looking_behind(rays) / in_a_draft, 1, 0.02);
}

}  // namespace
}  // namespace gradina

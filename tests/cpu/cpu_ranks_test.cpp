#include "core/cpu/cpu_ranks.h"

#include <gtest/gtest.h>

#include "tests/support/temp_folder.h"
#include "tests/support/trained.h"

namespace gradina {
namespace {

// The scalar form is the code that a CUDA thread runs.
TEST(CpuRanks, EveryInstructionSetTrainsAsTheScalarFormDoes) {
    const TempFolder folder;
    save_half_trained(cpu_ranks(1, 2), folder / "saved");
    const SurfaceField scalar = surface_after(12, cpu_ranks(1, 2, Simd::scalar), folder / "saved");
    const double change = field_difference(scalar, surface_after(0, cpu_ranks(1, 2), folder / "saved"));
    ASSERT_GT(change, 0.005);
    for (const Simd simd : {Simd::portable, Simd::avx2, Simd::avx512}) {
        if (simd > best_simd()) continue;
        EXPECT_LT(field_difference(scalar, surface_after(12, cpu_ranks(1, 2, simd), folder / "saved")), change / 10)
            << name_of(simd);
    }
}

TEST(CpuRanks, TheScalarStereoStartFindsTheSameShape) {
    const double widest = field_error(surface_after(0, cpu_ranks(1, 2)));
    EXPECT_LT(widest, 3);
    EXPECT_NEAR(field_error(surface_after(0, cpu_ranks(1, 2, Simd::scalar))), widest, widest / 5);
}

// From a checkpoint, as LibTorch's operators, which fit the background, round by the number of threads.
TEST(CpuRanks, TheNumberOfThreadsDoesNotChangeTheSteps) {
    const TempFolder folder;
    save_half_trained(cpu_ranks(1, 2), folder / "saved");
    EXPECT_EQ(field_difference(surface_after(40, cpu_ranks(1, 1), folder / "saved"),
                               surface_after(40, cpu_ranks(1, 3), folder / "saved")),
              0);
}

}  // namespace
}  // namespace gradina

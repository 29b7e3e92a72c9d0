#include "gpu/nvml.h"

#include <gtest/gtest.h>

namespace gradina::gpu {
namespace {

TEST(Nvml, PassesOnWhatTheLibraryTellsAndLeavesTheRestEmpty) {
    const Nvml nvml(GRADINA_FAKE_NVML);
    EXPECT_EQ(nvml.driver(), "580.1");
    const DeviceReading reading = nvml.read("1");
    EXPECT_EQ(reading.utilisation, 0.9);
    EXPECT_EQ(reading.memory_used, 6e9);
    EXPECT_EQ(reading.memory_total, 24e9);
    EXPECT_EQ(reading.celsius, 61);
    EXPECT_EQ(reading.watts, std::nullopt);
    EXPECT_EQ(nvml.read("7").utilisation, std::nullopt);
    EXPECT_EQ(nvml.link("0", "1"), "NVLink");
    EXPECT_EQ(nvml.link("0", "2"), "PHB");
}

TEST(Nvml, TellsNothingWithoutTheLibrary) {
    const Nvml nvml("no-such-library.so");
    EXPECT_EQ(nvml.driver(), std::nullopt);
    EXPECT_EQ(nvml.read("0").utilisation, std::nullopt);
    EXPECT_EQ(nvml.link("0", "1"), "");
}

}  // namespace
}  // namespace gradina::gpu

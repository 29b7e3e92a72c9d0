#include "core/base/system.h"

#include <gtest/gtest.h>

#include "core/base/files.h"
#include "tests/support/temp_folder.h"

namespace gradina {
namespace {

TEST(SpareMemory, IsTheLeastThatTheMachineAndEachEnclosingGroupAllow) {
    const TempFolder root;
    std::filesystem::create_directories(root / "proc/self");
    std::filesystem::create_directories(root / "sys/fs/cgroup/job/step");
    write_atomically(root / "proc/meminfo", "MemTotal: 900 kB\nMemAvailable: 500 kB\n");
    EXPECT_EQ(spare_memory(root.path()), 512'000U);

    write_atomically(root / "proc/self/cgroup", "0::/job/step\n");
    write_atomically(root / "sys/fs/cgroup/job/step/memory.max", "max\n");
    write_atomically(root / "sys/fs/cgroup/job/memory.max", "300000\n");
    write_atomically(root / "sys/fs/cgroup/job/memory.stat", "anon 100000\nfile 150000\n");
    EXPECT_EQ(spare_memory(root.path()), 200'000U);
}

}  // namespace
}  // namespace gradina

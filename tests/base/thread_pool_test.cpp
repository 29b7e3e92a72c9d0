#include "core/base/thread_pool.h"

#include <gmock/gmock.h>

#include "core/base/error.h"

namespace gradina {
namespace {

TEST(ThreadPool, RunsEachIndexOnceInEveryLoop) {
    ThreadPool pool(3);
    for (int count = 0; count < 200; ++count) {
        std::vector<int> visits(count);
        pool.for_each(count, [&](int index, int /*worker*/) { ++visits[index]; });
        ASSERT_THAT(visits, testing::Each(1));
    }
}

TEST(ThreadPool, RethrowsAndStaysUsable) {
    ThreadPool pool(3);
    EXPECT_THROW(pool.for_each(50, [](int, int) { throw Cancelled(); }), Cancelled);
    std::atomic<int> sum = 0;
    pool.for_each(5, [&](int index, int /*worker*/) { sum += index; });
    EXPECT_EQ(sum, 10);
}

}  // namespace
}  // namespace gradina

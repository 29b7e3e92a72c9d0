#include <gtest/gtest.h>

#include <numeric>

#include "core/base/error.h"
#include "core/base/thread_pool.h"
#include "core/train/collective.h"

namespace gradina {
namespace {

TEST(MemoryCollective, SumsAndCopiesAtEverySize) {
    for (int ranks = 1; ranks <= 4; ++ranks) {
        const auto collectives = make_memory_collectives(ranks);
        ThreadPool(ranks).for_each(ranks, [&](int rank, int /*worker*/) {
            const auto sum = static_cast<float>(ranks * (ranks + 1)) / 2;
            for (int length = 0; length < 12; ++length) {
                const auto filled = [&](float value) { return std::vector<float>(length, value); };
                const int root = length % ranks;
                std::vector<float> all = filled(static_cast<float>(rank + 1));
                std::vector<float> copy = all;
                collectives[rank]->all_reduce(all);
                collectives[rank]->broadcast(copy, root);
                EXPECT_EQ(all, filled(sum));
                EXPECT_EQ(copy, filled(static_cast<float>(root + 1)));
            }
        });
    }
}

TEST(MemoryCollective, AnAbortFreesTheRankThatWaits) {
    const auto collectives = make_memory_collectives(2);
    const std::jthread failing([&] { collectives[1]->abort(); });
    std::vector<float> values(3);
    EXPECT_THROW(collectives[0]->all_reduce(values), Cancelled);
}

}  // namespace
}  // namespace gradina

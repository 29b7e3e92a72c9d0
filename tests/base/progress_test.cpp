#include "core/base/progress.h"

#include <gtest/gtest.h>

#include "core/base/error.h"

namespace gradina {
namespace {

TEST(Progress, PartsNestAndShareTheStopRequest) {
    std::stop_source stop;
    double seen = 0;
    const Progress whole(stop.get_token(), [&](double fraction, std::string_view) { seen = fraction; }, {});
    const Progress part = whole.part(0.5, 1).part(0, 0.5);
    part.advance(0.5, "");
    EXPECT_DOUBLE_EQ(seen, 0.625);
    stop.request_stop();
    EXPECT_THROW(part.advance(1, ""), Cancelled);
}

}  // namespace
}  // namespace gradina

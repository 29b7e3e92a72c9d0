#include "app/wording.h"

#include <gtest/gtest.h>

namespace gradina {
namespace {

TEST(Wording, ReadsTimesAsPeopleTypeThem) {
    for (const char* text : {"90", "90s", "1.5m", "1.5 min", "1m30s", " 1 min 30 s "})
        EXPECT_EQ(read_duration(text), 90) << text;
    for (const char* text : {"", "soon", "1m30", "1,5m", "-3", "1:30", "1.2.3s"})
        EXPECT_FALSE(read_duration(text)) << text;
}

TEST(Wording, ReadsCountsAndRefusesAmbiguousOnes) {
    for (const char* text : {"50000", "50k", "0.05M"}) EXPECT_EQ(read_count(text), 50'000) << text;
    for (const char* text : {"", "50.000", "50,000", "-1", "99999999999", "5kk"})
        EXPECT_FALSE(read_count(text)) << text;
}

TEST(Wording, LengthsNeedAUnit) {
    EXPECT_DOUBLE_EQ(*read_length("12.5 cm"), 0.125);
    EXPECT_DOUBLE_EQ(*read_length("2in"), 0.0508);
    for (const char* text : {"12", "0 m", "1,5 m"}) EXPECT_FALSE(read_length(text)) << text;
}

TEST(Wording, WhatIsSaidReadsBack) {
    for (int seconds = 0; seconds < 3600; seconds += 7) EXPECT_EQ(read_duration(say_duration(seconds)), seconds);
    EXPECT_EQ(say_count(1'250'000), "1,250,000");
    EXPECT_EQ(say_time_left(170), "3 min left");
    EXPECT_EQ(say_size({0.1, 0.25, 0.005}), "10 × 25 × 0.5 cm");
}

}  // namespace
}  // namespace gradina

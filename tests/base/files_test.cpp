#include "core/base/files.h"

#include <gmock/gmock.h>

#include <ostream>

#include "core/base/error.h"
#include "tests/support/temp_folder.h"

namespace gradina {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Files, AFailedWriteKeepsTheOldFileAndLeavesNoOther) {
    const TempFolder folder;
    write_atomically(folder / "a", "old");
    const auto give_up = [](std::ostream& out) {
        out << "half";
        throw Cancelled();
    };
    EXPECT_THROW(write_atomically(folder / "a", give_up), Cancelled);
    EXPECT_EQ(read_file(folder / "a"), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(Files, ErrorsNameTheFile) {
    const TempFolder folder;
    EXPECT_THAT([&] { read_file(folder / "absent {}"); }, ThrowsMessage<Error>(HasSubstr("absent {}")));
    EXPECT_THAT([&] { check_writable(folder / "no/such"); }, ThrowsMessage<Error>(HasSubstr("no/such")));
    EXPECT_THROW(check_writable(folder.path()), Error);
}

TEST(Files, ADeviceOrAFileOverItsLimitIsNotRead) {
    const TempFolder folder;
    write_atomically(folder / "a", "");
    std::filesystem::resize_file(folder / "a", 1 << 20);
    EXPECT_EQ(read_file(folder / "a", 1).size(), 1U << 20);
    std::filesystem::resize_file(folder / "a", 1ULL << 34);
    EXPECT_THAT([&] { read_file(folder / "a"); }, ThrowsMessage<Error>(HasSubstr("1024 MB")));
    std::filesystem::create_symlink("/dev/zero", folder / "b");
    EXPECT_THAT([&] { read_file(folder / "b"); }, ThrowsMessage<Error>(HasSubstr("not a plain file")));
}

TEST(Files, CheckingLeavesNothingBehind) {
    const TempFolder folder;
    check_writable(folder / "a");
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

}  // namespace
}  // namespace gradina

#include "core/base/files.h"
#include "core/io/posed_set.h"
#include "core/io/video.h"
#include "tests/support/importing.h"

namespace gradina {
namespace {

// Writes a size, as two big-endian 16-bit numbers, this far after each `mark`.
void claim_size(const std::filesystem::path& file, std::string_view mark, int offset, std::string_view size) {
    std::string bytes = read_file(file);
    for (std::size_t at = 0; (at = bytes.find(mark, at + 1)) != std::string::npos;) bytes.replace(at + offset, 4, size);
    write_atomically(file, bytes);
}

TEST(Limits, APhotoThatClaimsTooManyPixelsIsRefusedByItsHeader) {
    const TempFolder folder;
    write_image(folder / "a.jpg", marked_picture());
    claim_size(folder / "a.jpg", "\xff\xc0", 5, "\x75\x30\x75\x30");
    EXPECT_THAT([&] { read_image(folder / "a.jpg", 100); }, throws_saying("30000x30000 pixels"));
}

TEST(Limits, AVideoThatClaimsTooManyPixelsIsRefusedByItsHeader) {
    const TempFolder folder;
    ffmpeg({"-f", "lavfi", "-i", "testsrc=size=64x48:duration=0.2", "-c:v", "mjpeg", folder / "a.mov"});
    claim_size(folder / "a.mov", "jpeg", 28, "\x3e\x80\x3e\x80");
    EXPECT_THAT([&] { Video(folder / "a.mov"); }, throws_saying("16000x16000 pixels"));
}

TEST(Limits, DeepOrEndlessCameraFilesAreRefused) {
    const TempFolder folder;
    const auto reading = [&](const std::string& text) {
        write_atomically(folder / "transforms.json", text);
        return [&] { read_transforms(folder / "transforms.json"); };
    };
    EXPECT_THAT(reading(R"({"frames": [], /* " */ "a": )" + std::string(1'000'000, '[')), throws_saying("nested"));
    std::string list;
    for (std::size_t k = 0; k < most_listed_photos; ++k) list += "NaN,";
    EXPECT_THAT(reading(R"({"frames": [)" + list + "0]}"), throws_saying("lists over"));
}

}  // namespace
}  // namespace gradina

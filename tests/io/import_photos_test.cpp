#include <libheif/heif_cxx.h>

#include <cstring>

#include "core/base/files.h"
#include "tests/support/importing.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;
using namespace testing;

// White, or opaque, in the middle of the picture.
Image disc(int width, int height, Rgba inside, Rgba outside) {
    Image image(width, height);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x)
            image.at(x, y) = std::hypot(x - width / 2, y - height / 2) < height / 3.0 ? inside : outside;
    }
    return image;
}

constexpr Rgba white{255, 255, 255};
constexpr Rgba black{};

// The marked picture as a camera would store it under an EXIF orientation.
Image stored_as(int orientation) {
    const Image upright = marked_picture();
    const bool swaps = orientation > 4;
    Image stored(swaps ? upright.height : upright.width, swaps ? upright.width : upright.height);
    for (int y = 0; y < upright.height; ++y) {
        for (int x = 0; x < upright.width; ++x) {
            const int u = std::string_view("..xx..xx.")[orientation] == 'x' ? upright.width - 1 - x : x;
            const int v = std::string_view("...xx..xx")[orientation] == 'x' ? upright.height - 1 - y : y;
            (swaps ? stored.at(v, u) : stored.at(u, v)) = upright.at(x, y);
        }
    }
    return stored;
}

void write_with_exif(const fs::path& path, int orientation, char focal_35mm = 0) {
    write_image(path, stored_as(orientation));
    std::string exif(
        "\xFF\xE1\0\x2E"
        "Exif\0\0II*\0\x08\0\0\0\x02\0"
        "\x12\x01\x03\0\x01\0\0\0?\0\0\0"
        "\x05\xA4\x03\0\x01\0\0\0?\0\0\0"
        "\0\0\0\0",
        48);
    exif[28] = static_cast<char>(orientation);
    exif[40] = focal_35mm;
    write_atomically(path, read_file(path).insert(2, exif));
}

void write_heic(const fs::path& path, const Image& picture) {
    heif::Image image;
    image.create(picture.width, picture.height, heif_colorspace_RGB, heif_chroma_interleaved_RGBA);
    image.add_plane(heif_channel_interleaved, picture.width, picture.height, 8);
    int stride = 0;
    std::uint8_t* rows = image.get_plane(heif_channel_interleaved, &stride);
    for (int y = 0; y < picture.height; ++y)
        std::memcpy(rows + y * stride, &picture.at(0, y), picture.width * sizeof(Rgba));
    heif::Context context;
    heif::Encoder encoder(heif_compression_HEVC);
    context.encode_image(image, encoder);
    context.write_to_file(path);
}

class ImportPhotos : public Importing {
protected:
    ImportPhotos() { fs::create_directory(masks); }

    static int level(const Capture& capture, int frame, int x, int y) {
        return read_image(capture.mask_path(frame)).at(x, y).r;
    }

    const fs::path masks = folder / "masks";
};

TEST_F(ImportPhotos, EachFormatOpens) {
    write_image(input / "a.png", marked_picture());
    ffmpeg({"-i", input / "a.png", "-pix_fmt", "rgb48be", input / "b.png"});
    ffmpeg({"-i", input / "a.png", "-pix_fmt", "rgb48le", input / "c.tif"});
    write_heic(input / "d.HEIC", marked_picture());
    write_image(input / "e.jpg", marked_picture());
    fs::rename(input / "e.jpg", input / "e%d.JPG");
    ffmpeg({"-i", input / "a.png", "-pix_fmt", "gray16be", input / "f.png"});
    const Capture capture = import_input();
    ASSERT_THAT(capture.frames, AllOf(SizeIs(6), Each(Field(&Frame::masked, false))));
    for (int i = 0; i < 5; ++i) EXPECT_THAT(read_image(capture.photo_path(i)), is_marked_picture_within(5)) << i;
    EXPECT_EQ(read_image(capture.photo_path(5)).at(48, 52), (Rgba{128, 128, 128}));
}

TEST_F(ImportPhotos, EveryOrientationComesUprightWithItsMask) {
    for (int orientation = 0; orientation <= 8; ++orientation) {
        const std::string name = std::to_string(orientation);
        write_with_exif(input / (name + ".jpg"), orientation);
        Image mask = stored_as(orientation);
        for (Rgba& pixel : mask.pixels) pixel = pixel.r == 200 ? white : black;
        write_image(masks / (name + ".png"), mask);
    }
    const Capture capture = import_input({.masks = masks, .mask_use = MaskUse::ignore});
    ASSERT_THAT(capture.frames, SizeIs(9));
    EXPECT_THAT(capture.lenses, SizeIs(1));
    for (int i = 0; i < 9; ++i) {
        EXPECT_THAT(read_image(capture.photo_path(i)), is_marked_picture_within(4)) << i;
        EXPECT_THAT(std::pair(level(capture, i, 20, 12), level(capture, i, 76, 12)), Pair(mask_ignored, mask_kept))
            << i;
    }
}

TEST_F(ImportPhotos, GivenCamerasDecideWhetherAPhotoIsTurned) {
    write_with_exif(input / "a.jpg", 6);
    write_with_exif(input / "b.jpg", 6);
    write_atomically(input / "cameras.txt", "1 SIMPLE_PINHOLE 64 96 90 30 50\n2 SIMPLE_PINHOLE 96 64 90 50 30\n");
    write_atomically(input / "images.txt", "1 1 0 0 0 0 0 0 1 a.jpg\n\n2 1 0 0 0 1 0 0 2 b.jpg\n\n");
    const Capture capture = import_input();
    EXPECT_EQ(read_image(capture.photo_path(0)).width, 64);
    EXPECT_THAT(read_image(capture.photo_path(1)), is_marked_picture_within(4));
}

TEST_F(ImportPhotos, EachSizeAndZoomHasALens) {
    write_with_exif(input / "1.jpg", 1, 28);
    write_with_exif(input / "2.jpg", 1, 70);
    write_with_exif(input / "3.jpg", 1, 28);
    write_image(input / "10.jpg", marked_picture(3000, 300));
    const Capture capture = import_input();
    EXPECT_THAT(capture.frames, ElementsAre(Field(&Frame::lens, 0), Field(&Frame::lens, 1), Field(&Frame::lens, 0),
                                            Field(&Frame::lens, 2)));
    EXPECT_NEAR(capture.lenses[1].pinhole.fx, 96 * 70 / 36.0, 0.1);
    EXPECT_EQ(capture.lenses[2].pinhole.width, 2048);
}

// All that is exported is made from the frames, so a location cannot reach it.
TEST_F(ImportPhotos, AFrameKeepsNoneOfItsPhotosTags) {
    write_with_exif(input / "a.jpg", 1, 28);
    ASSERT_THAT(read_file(input / "a.jpg"), HasSubstr("Exif"));
    EXPECT_THAT(read_file(import_input().photo_path(0)), Not(HasSubstr("Exif")));
}

TEST_F(ImportPhotos, ClutterIsSkippedAndBrokenPhotosAreNamed) {
    for (const char* name : {".DS_Store", "._IMG_1.jpg", "Thumbs.db", "notes.txt", "IMG_2.jpg"})
        write_atomically(input / name, "text");
    write_image(input / "IMG_1.jpg", marked_picture());
    write_atomically(input / "IMG_3.jpg",
                     read_file(input / "IMG_1.jpg").substr(0, fs::file_size(input / "IMG_1.jpg") - 200));
    write_image(input / "IMG_4.jpg", marked_picture());
    const Capture capture = import_input();
    EXPECT_THAT(capture.frames, ElementsAre(Field(&Frame::name, "IMG_1.jpg"), Field(&Frame::name, "IMG_4.jpg")));
    EXPECT_THAT(capture.notes, ElementsAre(HasSubstr(R"("IMG_2.jpg", "IMG_3.jpg")")));
    EXPECT_THAT(read_image(load_capture(capture.folder).photo_path(1)), is_marked_picture_within(4));
    EXPECT_THAT(source_files({input}, {}), SizeIs(4));
}

TEST_F(ImportPhotos, AlphaIsAMask) {
    write_image(input / "a.png", disc(96, 64, white, {0, 0, 0, 0}));
    write_image(input / "b.png", disc(96, 64, {0, 0, 0, 0}, white));
    const Capture capture = import_input();
    EXPECT_THAT(std::pair(level(capture, 0, 48, 32), level(capture, 0, 1, 1)), Pair(mask_kept, mask_backdrop));
    EXPECT_THAT(std::pair(level(capture, 1, 48, 32), level(capture, 1, 1, 1)), Pair(mask_ignored, mask_kept));
}

TEST_F(ImportPhotos, MasksMayBeInvertedOfAnotherSizeOrMissing) {
    for (const char* name : {"a.jpg", "b.jpg", "c.jpg", "d.jpg"}) write_image(input / name, marked_picture());
    write_image(masks / "a.png", disc(96, 64, black, white));
    write_image(masks / "b.jpg.png", disc(48, 32, white, black));
    write_image(masks / "c.png", disc(96, 64, {1, 1, 1}, black));
    const Capture capture = import_input({.masks = masks});
    for (int i = 0; i < 3; ++i)
        EXPECT_THAT(std::pair(level(capture, i, 48, 32), level(capture, i, 1, 1)), Pair(mask_kept, mask_backdrop)) << i;
    EXPECT_THAT(capture.notes, AllOf(has_note(R"(inverted: "a.jpg".)"), has_note(R"(want of a mask: "d.jpg".)")));
    write_image(masks / "d.png", disc(64, 64, white, black));
    EXPECT_THAT(importing({.masks = masks}), throws_saying("d.png\" is 64x64"));
}

TEST_F(ImportPhotos, AFailedOrCancelledImportKeepsTheLastOne) {
    EXPECT_THAT(importing(), throws_saying("holds no photos"));
    write_image(input / "a.jpg", marked_picture());
    import_input();
    write_image(input / "b.jpg", marked_picture());
    std::stop_source stop;
    stop.request_stop();
    EXPECT_THROW(import_capture({input}, folder / "capture", {}, {stop.get_token(), {}, {}}), Cancelled);
    EXPECT_THAT(load_capture(folder / "capture").frames, SizeIs(1));
    EXPECT_FALSE(fs::exists(folder / ".capture.part"));
}

TEST_F(ImportPhotos, AnUnwritableFolderOrAFullDiskIsRefusedFirst) {
    write_atomically(input / "a.mp4", "not read");
    EXPECT_THAT([&] { import_capture({input}, input / "a.mp4/capture", {}, {}); }, throws_saying("Cannot write"));
    EXPECT_THAT(importing({.frames = 2'000'000'000}), throws_saying("MB free"));
}

}  // namespace
}  // namespace gradina

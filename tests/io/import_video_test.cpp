#include "core/base/files.h"
#include "core/base/format.h"
#include "core/io/frame_choice.h"
#include "tests/support/importing.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;
using namespace testing;

class ImportVideo : public Importing {
protected:
    ImportVideo() { write_image(folder / "marked.png", marked_picture()); }

    void film_marked(const std::string& filter, const fs::path& path, const std::string& codec = "libx264") {
        ffmpeg({"-loop", "1", "-i", folder / "marked.png", "-frames:v", "2", "-vf", filter, "-c:v", codec, path});
    }

    // Four seconds of a slide over a texture; `x` gives its position in pixels for the frame number n.
    void film_slide(const std::string& x, const std::string& then = "null") {
        const std::string texture =
            "nullsrc=200x30:r=25,format=gray,geq=255*random(1),trim=end_frame=1,scale=800:120,loop=99:1";
        ffmpeg({"-f", "lavfi", "-i", texture + ",crop=160:120:'" + x + "':0," + then, "-fps_mode", "passthrough",
                "-pix_fmt", "yuv420p", "-g", "10", "-movflags", "faststart", clip});
    }

    static std::vector<int> numbers(const Capture& capture) {
        std::vector<int> result;
        result.reserve(capture.frames.size());
        for (const Frame& frame : capture.frames) result.push_back(std::stoi(frame.name));
        return result;
    }

    const fs::path clip = input / "-%d.MP4";
};

TEST_F(ImportVideo, ATaggedTurnIsUndone) {
    for (const auto& [degrees, stored] :
         {std::pair("90", "transpose=clock"), {"180", "hflip,vflip"}, {"270", "transpose=cclock"}}) {
        film_marked(std::string(stored) + ",format=yuv420p", folder / "plain.mp4");
        ffmpeg({"-display_rotation", degrees, "-i", folder / "plain.mp4", "-c", "copy", clip});
        EXPECT_THAT(read_image(import_input().photo_path(0)), is_marked_picture_within(4)) << degrees;
    }
}

TEST_F(ImportVideo, AStrideTakesEveryNthFrame) {
    film_slide("4*n");
    EXPECT_THAT(numbers(import_input({.stride = 30})), ElementsAre(0, 30, 60, 90));
}

TEST_F(ImportVideo, TheTaggedColourMatrixIsUsed) {
    film_marked("scale=out_color_matrix=bt709,format=yuv420p", clip);
    EXPECT_THAT(read_image(import_input().photo_path(0)), is_marked_picture_within(4));
}

TEST_F(ImportVideo, HdrIsNotWashedOut) {
    // A strong red in BT.2020 under each curve. Taken as it is stored, its red leads its green by 95, or by 47.
    for (const auto& [curve, stored, lead] :
         {std::tuple("arib-std-b67", "0x9B3C27", 110), {"smpte2084", "0x794A3C", 90}}) {
        ffmpeg(
            {"-f", "lavfi", "-i", formatted("color={}:96x64,format=rgb24", stored), "-frames:v", "1", "-vf",
             formatted("scale=out_color_matrix=bt2020,format=yuv420p10le,setparams=color_trc={}:color_primaries=bt2020",
                       curve),
             "-c:v", "ffv1", input / "hdr.mkv"});
        const Rgba red = read_image(import_input().photo_path(0)).at(20, 12);
        EXPECT_GT(red.r - red.g, lead) << curve;
    }
}

TEST_F(ImportVideo, DolbyVisionIsReadByItsPlainLayerOrRefusedByName) {
    film_marked("format=yuv420p10le", clip);
    const Image plain = read_image(import_input().photo_path(0));
    std::string bytes = read_file(clip);
    const std::size_t spare_box = bytes.rfind("btrt");
    const auto mark_as = [&](int profile, char plain_layer) {
        write_atomically(
            clip,
            bytes.replace(spare_box, 9, {'d', 'v', 'v', 'C', 1, 0, static_cast<char>(2 * profile), 5, plain_layer}));
    };
    mark_as(8, 0x20);
    EXPECT_EQ(read_image(import_input().photo_path(0)).pixels, plain.pixels);
    mark_as(5, 0);
    EXPECT_THAT(importing(), throws_saying("Dolby Vision"));
}

TEST_F(ImportVideo, AStandstillAndAGapInTimeAddNoFrames) {
    film_slide("6*(min(n,20)+max(0,n-80))", "setpts='PTS+gte(N,90)*5/TB'");
    const std::vector<int> chosen = numbers(import_input({.frames = 20}));
    EXPECT_THAT(chosen, SizeIs(Ge(18)));
    EXPECT_THAT(chosen, Contains(AllOf(Ge(20), Le(80))).Times(Le(1)));
    EXPECT_THAT(chosen, Contains(Gt(80)).Times(Ge(8)));
}

TEST_F(ImportVideo, BlurredFramesAreAvoidedAndASoftArcIsKeptAndNamed) {
    film_slide("3*n", "gblur=2.5:enable='eq(mod(n,5),2)+between(n,50,74)'");
    const Capture capture = import_input({.frames = 25});
    const auto is_blurred_alone = [](int n) { return n % 5 == 2 && (n < 50 || n > 74); };
    EXPECT_THAT(numbers(capture), Each(Not(Truly(is_blurred_alone))));
    EXPECT_THAT(capture.frames,
                Contains(AllOf(Field(&Frame::sharpness, Lt(0.5)), Field(&Frame::blurred, false))).Times(Ge(4)));
    EXPECT_THAT(capture.notes, has_note("is soft from 2."));
}

TEST_F(ImportVideo, FramesAreTheOnesTheirNamesSayAlsoAfterASeek) {
    film_slide("3*n");
    const Capture capture = import_input({.frames = 2, .from_seconds = 2, .to_seconds = 3.5});
    ASSERT_THAT(numbers(capture), ElementsAre(AllOf(Ge(50), Le(70)), AllOf(Ge(68), Le(87))));
    ffmpeg({"-i", clip, "-vf", "select=eq(n\\," + std::to_string(numbers(capture)[1]) + ")", "-frames:v", "1",
            folder / "true.png"});
    const Image expected = read_image(folder / "true.png");
    const Image found = read_image(capture.photo_path(1));
    for (int x = 0; x < found.width; ++x) ASSERT_NEAR(found.at(x, 60).g, expected.at(x, 60).g, 6);
}

TEST_F(ImportVideo, AClipThatIsCutOffGivesItsGoodFrames) {
    film_slide("3*n");
    EXPECT_THAT(import_input({.frames = 10}).notes, IsEmpty());
    fs::resize_file(clip, fs::file_size(clip) * 6 / 10);
    const Capture capture = import_input({.frames = 10});
    EXPECT_THAT(capture.frames, SizeIs(10));
    EXPECT_THAT(capture.notes, has_note("s to 4.0 s"));
}

TEST_F(ImportVideo, WhatIsNotAVideoIsNamedAndAPlaylistIsNotFollowed) {
    film_marked("null", folder / "other.mp4");
    for (const char* text : {"", "ffconcat version 1.0\nfile other.mp4\n"}) {
        write_atomically(folder / "list.mp4", text);
        EXPECT_THAT([&] { import_capture({folder / "list.mp4"}, folder / "capture", {}, {}); },
                    throws_saying("list.mp4"));
    }
}

TEST(FrameChoice, AFrameFarSofterThanBothNeighboursIsMarked) {
    std::vector<Moment> moments(30);
    for (int i = 0; i < 30; ++i) moments[i] = {.index = i, .sharpness = i == 12 ? 0.4 : 1, .travel = 0.1 * i};
    const std::vector<ChosenFrame> chosen = choose_frames(moments, 80);
    ASSERT_THAT(chosen, SizeIs(30));
    for (const auto& [moment, blurred] : chosen) EXPECT_EQ(blurred, moment.index == 12);
}

}  // namespace
}  // namespace gradina

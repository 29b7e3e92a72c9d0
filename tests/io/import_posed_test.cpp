#include <zip.h>

#include <random>

#include "core/base/files.h"
#include "core/base/format.h"
#include "core/io/transforms.h"
#include "tests/support/importing.h"

namespace gradina {
namespace {

namespace fs = std::filesystem;
using namespace testing;

template <class... Values>
std::string bytes_of(Values... values) {
    return (std::string(reinterpret_cast<const char*>(&values), sizeof values) + ...);
}

// Every data set here has this camera, in its own format. It is turned by a quarter about z.
constexpr Camera truth{{96, 64, 80, 80, 48, 32}, {{{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}, {1, 2, 3}}};
constexpr auto matrix = R"("transform_matrix": [[0, -1, 0, -2], [-1, 0, 0, 1], [0, 0, -1, -3], [0, 0, 0, 1]])";
constexpr auto image_line = "7 0.7071067811865476 0 0 0.7071067811865476 1 2 3 1 a b.png";

class ImportPosed : public Importing {
protected:
    ImportPosed() {
        fs::create_directories(input / "images");
        write_image(input / "images/a b.png", marked_picture());
    }

    void write_model(const std::string& cameras, const std::string& images, const std::string& where = "sparse/0",
                     const std::string& form = ".txt") {
        fs::create_directories(input / where);
        write_atomically(input / where / ("cameras" + form), cameras);
        write_atomically(input / where / ("images" + form), images);
    }

    void write_json(const std::string& text) { write_atomically(input / "transforms.json", text); }

    void expect_true_rays() {
        const Capture capture = import_input();
        const Vec3d point{0.3, -0.7, 1};
        const Pixel pixel =
            capture.lenses[0].project(*load_capture(capture.folder).frames[0].camera_from_world * point);
        EXPECT_NEAR(pixel.x, truth.project(point).x, 1e-6);
        EXPECT_NEAR(pixel.y, truth.project(point).y, 1e-6);
    }
};

TEST_F(ImportPosed, ColmapTextLoadsHoweverItWasSaved) {
    const std::string line = image_line;
    for (const std::string& images : {line + "\n1 2 -1\n", line, "\xEF\xBB\xBF# images\r\n\r\n" + line + " \r\n\r\n"}) {
        write_model("# cameras\r\n1\tPINHOLE 192 128 160 160 96 64\r\n", images);
        expect_true_rays();
    }
}

TEST_F(ImportPosed, ColmapBinaryLoadsAlikeAndEveryCutIsAnError) {
    const double half = std::sqrt(0.5);
    const std::string cameras = bytes_of(1UL, 1, 0, 96UL, 64UL, 80.0, 48.0, 32.0);
    const std::string images =
        bytes_of(1UL, 7, half, 0.0, 0.0, half, 1.0, 2.0, 3.0, 1) + "a b.png" + bytes_of('\0', 1UL, 1.0, 2.0, -1L);
    write_model(cameras, images, "sparse", ".bin");
    write_atomically(input / "sparse/rigs.bin", "unread");
    expect_true_rays();
    for (std::size_t size = 0; size < images.size(); size += 5) {
        write_model(cameras, images.substr(0, size), "sparse", ".bin");
        EXPECT_THAT(importing(), throws_saying("images.bin"));
    }
}

TEST_F(ImportPosed, AColmapErrorGivesFileAndLine) {
    write_model("1 PINHOLE 96 64 80 80 48 32", "# header\n7 0,7 0 0 0,7 1 2 3 1 a b.png");
    EXPECT_THAT(importing(), throws_saying("images.txt\", line 2: \"0,7\""));
}

TEST_F(ImportPosed, TheLargestColmapModelIsUsed) {
    write_image(input / "images/c.png", marked_picture());
    write_model("1 PINHOLE 96 64 80 80 48 32", image_line);
    write_model("1 PINHOLE 96 64 80 80 48 32", image_line + std::string("\n8 1 0 0 0 0 0 0 1 c.png"), "sparse/1");
    const Capture capture = import_input();
    EXPECT_THAT(capture.frames, SizeIs(2));
    EXPECT_THAT(capture.notes, has_note("sparse/0\" has 1 views and is not used"));
}

TEST_F(ImportPosed, EachColmapCameraModelKeepsItsDistortionOrIsRefusedByName) {
    const std::pair<const char*, Lens> supported[] = {
        {"SIMPLE_PINHOLE 96 64 80 48 32", {truth.lens}},
        {"PINHOLE 96 64 80 80 48 32", {truth.lens}},
        {"SIMPLE_RADIAL 96 64 80 48 32 .1", {truth.lens, false, {.1}}},
        {"RADIAL 96 64 80 48 32 .1 .2", {truth.lens, false, {.1, .2}}},
        {"OPENCV 96 64 80 80 48 32 .1 .2 .01 .02", {truth.lens, false, {.1, .2}, {.01, .02}}},
        {"FULL_OPENCV 96 64 80 80 48 32 .1 .2 .01 .02 .3 .4 .5 .6",
         {truth.lens, false, {.1, .2, .3, .4, .5, .6}, {.01, .02}}},
        {"OPENCV_FISHEYE 96 64 80 80 48 32 .1 .2 .3 .4", {truth.lens, true, {.1, .2, .3, .4}}},
        {"SIMPLE_RADIAL_FISHEYE 96 64 80 48 32 .1", {truth.lens, true, {.1}}},
        {"RADIAL_FISHEYE 96 64 80 48 32 .1 .2", {truth.lens, true, {.1, .2}}}};
    for (const auto& [camera, lens] : supported) {
        write_model(formatted("1 {}", camera), image_line);
        EXPECT_EQ(import_input().lenses[0], lens) << camera;
    }
    for (const char* name : {"FOV", "THIN_PRISM_FISHEYE", "RAD_TAN_THIN_PRISM_FISHEYE"}) {
        write_model(formatted("1 {} 96 64 80 80 48 32 .9", name), image_line);
        EXPECT_THAT(importing(), throws_saying(formatted(" {} is not supported", name)));
    }
}

TEST_F(ImportPosed, EachSpellingOfTransformsGivesTheSameRays) {
    const std::string lens = R"("w": 96.0, "h": 64, "fl_x": 80, "cx": 48, "cy": 32,)";
    const std::string angle = formatted(R"("camera_angle_x": {},)", 2 * std::atan(0.6));
    for (const auto& [global, own, path] : {std::tuple(lens, std::string(), "images/a b.png"),
                                            {"", lens, R"(images\\a b.png)"},
                                            {angle, "", "./images/a b"}}) {
        write_json(formatted("\xEF\xBB\xBF{{{}\r\n\"frames\": [{{{} \"file_path\": \"{}\", {}}}]}}", global, own, path,
                             matrix));
        expect_true_rays();
    }
    write_transforms(input / "transforms.json", {{"images/a b.png", truth}});
    expect_true_rays();
    write_json("{\n\"frames\": [,]}");
    EXPECT_THAT(importing(), throws_saying("line 2"));
    write_json(formatted(R"({{{} "camera_model": "EQUIRECTANGULAR", "frames": [{{{}}}]}})", lens, matrix));
    EXPECT_THAT(importing(), throws_saying("EQUIRECTANGULAR"));
}

TEST_F(ImportPosed, PhotosAreFoundAsWindowsAndMacosWouldFindThem) {
    fs::rename(input / "images/a b.png", input / "images/e\u0301.PNG");
    write_model("1 PINHOLE 96 64 80 80 48 32", "7 0.7071067811865476 0 0 0.7071067811865476 1 2 3 1 \u00e9.png");
    expect_true_rays();
    fs::remove_all(input / "sparse");
    write_transforms(input / "Transforms.JSON", {{"Images/\u00c9", truth}});
    expect_true_rays();
}

TEST_F(ImportPosed, MissingNanAndFarViewsAreDroppedAndNamed) {
    std::vector<NamedCamera> cameras;
    for (const double x : {1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 5e3, -6e3, std::nan(""), 7.0}) {
        cameras.push_back({formatted("{}.png", cameras.size()), {truth.lens, {.translation = {x, 0, 0}}}});
        if (x != 7) write_image(input / cameras.back().name, marked_picture());
    }
    write_transforms(input / "transforms.json", cameras);
    std::string text = read_file(input / "transforms.json");
    write_json(text.replace(text.find("null"), 4, "NaN"));
    const Capture capture = import_input();
    EXPECT_THAT(capture.frames, SizeIs(6));
    EXPECT_THAT(capture.notes, UnorderedElementsAre(HasSubstr(R"(others: "6.png", "7.png")"),
                                                    HasSubstr(R"(number: "8.png")"), HasSubstr(R"(missing: "9.png")")));
}

TEST_F(ImportPosed, NeusProjectionsAreSplit) {
    std::string array =
        std::string("\x93NUMPY\1\0\0\0", 10) + "{'descr': '<f8', 'fortran_order': False, 'shape': (4, 4), }\n";
    array += bytes_of(0.0, -160.0, 95.0, 445.0, 160.0, 0.0, 63.0, 509.0, 0.0, 0.0, 2.0, 6.0, 0.0, 0.0, 0.0,
                      1.0);  // 2 K [R | t]
    zip_t* archive = zip_open((input / "cameras_sphere.npz").c_str(), ZIP_CREATE, nullptr);
    zip_file_add(archive, "world_mat_0.npy", zip_source_buffer(archive, array.data(), array.size(), 0), 0);
    zip_close(archive);
    expect_true_rays();
    write_image(input / "images/c.png", marked_picture());
    EXPECT_THAT(importing(), throws_saying("world_mat_1"));
}

TEST(Lens, RayUndoesProject) {
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): repeatable
    const auto any = [&](double reach) { return std::uniform_real_distribution(-reach, reach)(random); };
    for (int trial = 0; trial < 500; ++trial) {
        const Lens lens{
            truth.lens, trial % 2 == 0, {any(0.15), any(0.03), any(0.01), any(0.01)}, {any(0.01), any(0.01)}};
        const Vec3d point{any(0.6), any(0.4), 1};
        ASSERT_LT(length(lens.ray(lens.project(point * 3.0)) - point), 1e-8);
    }
    EXPECT_NEAR((Lens{truth.lens, true}).project({1, 0, 1}).x, 48 + 80 * std::atan(1), 1e-9);
}

TEST_F(ImportPosed, SdfstudiosMetaDataGivesTheSameRaysAndItsBounds) {
    write_atomically(input / "meta_data.json", R"({"camera_model": "OPENCV", "width": 96, "height": 64,
        "has_mono_prior": true, "has_sensor_depth": false,
        "scene_box": {"aabb": [[0, -1, -1], [2, 1, 1]], "radius": 1.5, "collider_type": "near_far"},
        "frames": [{"rgb_path": "images/a b.png",
                    "camtoworld": [[0, 1, 0, -2], [-1, 0, 0, 1], [0, 0, 1, -3], [0, 0, 0, 1]],
                    "intrinsics": [[80, 0, 48, 0], [0, 80, 32, 0], [0, 0, 1, 0], [0, 0, 0, 1]]}]})");
    expect_true_rays();
    EXPECT_EQ(import_input().sphere, (Sphere{{1, 0, 0}, 1.5}));
    EXPECT_THAT(import_input().notes, ElementsAre(EndsWith("no effect here: \"has_mono_prior\".")));
}

TEST_F(ImportPosed, NeuralangelosSphereIsWrittenReadAndKept) {
    const Sphere sphere{{1, -2, 3.5}, 4};
    write_transforms(input / "transforms.json", {{"images/a b.png", truth}}, sphere);
    expect_true_rays();
    EXPECT_EQ(load_capture(import_input().folder).sphere, sphere);
    write_json(formatted(R"({{"sphere_radius": 0, "fl_x": 80, "frames": [{{"file_path": "a", {}}}]}})", matrix));
    EXPECT_THAT(importing(), throws_saying("radius must be above zero"));
}

}  // namespace
}  // namespace gradina

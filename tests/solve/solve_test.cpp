#include "core/solve/solve.h"

#include <numbers>

#include "core/base/files.h"
#include "core/base/format.h"
#include "core/base/thread_pool.h"
#include "core/io/transforms.h"
#include "core/solve/colmap.h"
#include "tests/support/importing.h"
#include "tools/synthetic/noise.h"
#include "tools/video.h"

namespace gradina {
namespace {

using namespace testing;
using namespace synthetic;

constexpr Shoot small_shoot{.views = 24, .width = 320, .height = 240};

// A walk round the figure, or `share` of one.
Camera walk(int index, double share = 1) { return orbit_camera(small_shoot, share * index / small_shoot.views); }

// Whether the ray passes within 0.7 of the figure's middle.
bool is_near_figure(const Vec3f& origin, const Vec3f& direction) {
    return length(cross(Vec3f{0, 0, 0.4F} - origin, direction)) < 0.7F;
}

class Solve : public Importing {
protected:
    void take_photos(int count, const std::function<Image(int)>& picture) {
        parallel_for(count, [&](int i) { write_image(input / formatted("{:02}.png", i), picture(i)); });
    }

    void take_posed(const Shoot& posed, const Rigid& camera_turn, const Vec3d& offset) {
        std::vector<NamedCamera> cameras;
        for (const View& view : make_scene(posed).views) {
            write_image(input / view.name, *view.image);
            cameras.push_back(
                {view.name,
                 {view.camera.lens, camera_turn * view.camera.camera_from_world * Rigid{.translation = -offset}}});
        }
        write_transforms(input / "transforms.json", cameras);
    }

    Solution solve(const SolveOptions& options = {}) {
        return solve_capture(import_input(), solved, options,
                             {{}, {}, [&](std::string_view note) { notes.emplace_back(note); }});
    }

    void expect_refusal(const std::string& words) {
        EXPECT_THAT([&] { solve(); }, throws_saying(words));
        EXPECT_FALSE(is_solved(solved));
    }

    // Turns between views do not depend on the frame that the solve chose.
    static void expect_true_turns(const Scene& scene, const std::function<Camera(int)>& truth, double degrees) {
        const auto world_turn = [&](const View& view) {
            return transposed(view.camera.camera_from_world.rotation) *
                   truth(std::stoi(view.name)).camera_from_world.rotation;
        };
        const Mat3d first = world_turn(scene.views[0]);
        for (const View& view : scene.views) {
            for (int axis = 0; axis < 3; ++axis)
                EXPECT_LT(length(world_turn(view)[axis] - first[axis]), degrees * std::numbers::pi / 180) << view.name;
        }
        EXPECT_GT((scene.region.region_from_world.rotation * (first * Vec3d{0, 0, 1})).z, 0.9999);
    }

    const std::filesystem::path solved = folder / "solved";
    std::vector<std::string> notes;
};

TEST_F(Solve, AHandheldVideoGivesTrueCamerasAndViews) {
    const std::vector<Camera> truth = write_video(input / "walk.mp4", {.views = 30, .width = 320, .height = 240});
    const Solution solution = solve({.switched_off = {"000005.jpg"}});
    const Scene scene = load_scene(solved);
    EXPECT_THAT(scene.views, AllOf(SizeIs(solution.total_views), SizeIs(Ge(24))));
    EXPECT_THAT(solution.left_out, Contains(FieldsAre("000005.jpg", "it is switched off")));
    EXPECT_EQ(scene.kind, SceneKind::object);
    EXPECT_FALSE(solution.thin);
    EXPECT_NEAR(scene.views[0].camera.lens.fx / truth[0].lens.fx, 1, 0.01);
    EXPECT_EQ(scene.views[0].image->at(160, 120).a, 255);
    EXPECT_EQ(scene.region, solution.scene.region);
    expect_true_turns(scene, [&](int i) { return truth[i]; }, 0.3);
}

TEST_F(Solve, AClipAndPhotosJoinInOneSolveWhoseThinCoverageIsReported) {
    take_photos(14, [](int i) { return render(world_of(Shape::figure), walk(i, 0.4), 2); });
    ffmpeg({"-i", input / "%02d.png", "-vf", "select=gte(n\\,6),scale=280:210", "-fps_mode", "passthrough", "-crf",
            "12", input / "clip.mp4"});
    for (int i = 6; i < 14; ++i) std::filesystem::remove(input / formatted("{:02}.png", i));
    const Solution solution = solve();
    EXPECT_THAT(solution.scene.views, SizeIs(14));
    EXPECT_NEAR(solution.coverage, 78, 6);
    EXPECT_THAT(notes, has_note("Coverage is thin"));
}

TEST_F(Solve, AFailedFirstTryIsRepeatedWithASimplerLens) {
    take_photos(6, [](int i) { return render(world_of(Shape::figure), walk(i, 0.5), 2); });
    write_atomically(folder / "colmap", R"(#!/bin/sh
case "$*" in *extra_params=1*) echo "failed to create sparse model"; exit 1;; esac
exec "$REAL_COLMAP" "$@")");
    std::filesystem::permissions(folder / "colmap", std::filesystem::perms::owner_all);
    setenv("REAL_COLMAP", colmap_program().c_str(), 1);
    setenv("GRADINA_COLMAP", (folder / "colmap").c_str(), 1);
    EXPECT_NO_THROW(EXPECT_THAT(solve().scene.views, SizeIs(6)));
    setenv("GRADINA_COLMAP", getenv("REAL_COLMAP"), 1);
}

TEST_F(Solve, AFisheyeIsNoticedAndTakenOut) {
    const auto camera = [](int i) {  // 122 degrees from side to side
        const Rigid closer{.translation = {0, 0, -0.4 * length(walk(i).centre())}};
        return Camera{{320, 240, 150, 150, 160, 120}, closer * walk(i, 0.6).camera_from_world};
    };
    take_photos(14, [&](int i) {
        const World figure = world_of(Shape::figure);
        const Mat3f to_camera = camera(i).camera_from_world.rotation.as<float>();
        const auto world = [&](const Vec3f& origin, const Vec3f& direction) {
            const Vec3f ray = to_camera * direction;
            const float side = std::hypot(ray.x, ray.y) + 1e-9F;
            const float angle = side / ray.z;  // a fisheye's radius is the angle, where a pinhole's is its tangent
            return figure(
                origin,
                Vec3f{ray.x / side * std::sin(angle), ray.y / side * std::sin(angle), std::cos(angle)} * to_camera);
        };
        return render(world, camera(i), 2);
    });
    solve();
    const Scene scene = load_scene(solved);
    ASSERT_THAT(scene.views, SizeIs(14));
    EXPECT_NEAR(scene.views[0].camera.lens.fx, 150, 1.5);
    expect_true_turns(scene, camera, 0.3);
    const Image straight = render(world_of(Shape::figure), camera(0), 2);
    double error = 0;
    for (std::size_t i = 0; i < straight.pixels.size(); ++i)
        error += std::abs(straight.pixels[i].g - scene.views[0].image->pixels[i].g);
    EXPECT_LT(error / straight.pixels.size(), 5) << "the view is what a pinhole would have seen";
}

TEST_F(Solve, ATurntableIsNoticedAndItsBackdropMasked) {
    const auto camera = [](int i) {
        const Mat3d turn = rotation_about({0, 0, 2 * std::numbers::pi * i / 30});
        return Camera{walk(0).lens, walk(0).camera_from_world * Rigid{turn}};
    };
    take_photos(30, [&](int i) {
        const World figure = world_of(Shape::figure);
        const Mat3f to_camera = camera(i).camera_from_world.rotation.as<float>();
        const auto world = [&](const Vec3f& origin, const Vec3f& direction) {
            const Vec3f foot = origin - direction * (origin.z / direction.z);
            const bool turns = is_near_figure(origin, direction) || (direction.z < 0 && length(foot) < 0.9F);
            return turns ? figure(origin, direction)
                         : Vec3f{0.5F, 0.5F, 0.5F} + fractal(to_camera * direction * 30.0F, 3) * 0.4F;
        };
        return render(world, camera(i), 2);
    });
    solve();
    const Scene scene = load_scene(solved);
    EXPECT_EQ(scene.kind, SceneKind::turntable);
    ASSERT_THAT(scene.views, SizeIs(30));
    EXPECT_EQ(scene.views[3].image->at(16, 16), (Rgba{0, 0, 0, backdrop_alpha}));
    EXPECT_EQ(scene.views[3].image->at(160, 120).a, 255);
    expect_true_turns(scene, camera, 1);
}

TEST_F(Solve, GivenCamerasInTheOtherAxesAndInTheMillionsGiveABoxRoundTheFigure) {
    const Vec3d offset{4e6, -7e6, 3e3};
    take_posed(small_shoot, opencv_from_opengl, offset);
    const Scene scene = solve().scene;
    EXPECT_THAT(notes, has_note("face away"));
    EXPECT_LT(length(scene.views[0].camera.centre() - offset - walk(0).centre()), 1e-6);
    const Region& region = scene.region;
    ASSERT_TRUE(region.ground);
    EXPECT_NEAR((region.region_from_world * offset).z, *region.ground, 0.01);
    Vec3d reach{};
    for (int i = 0; i < 60 * 60 * 30; ++i) {
        const Vec3d point = Vec3i{i % 60 - 30, i / 60 % 60 - 30, i / 3600}.as<double>() / 20.0;
        if (distance(Shape::figure, point.as<float>()) > 0) continue;
        for (int axis = 0; axis < 3; ++axis)
            reach[axis] = std::max(reach[axis], std::abs((region.region_from_world * (point + offset))[axis]));
    }
    for (int axis = 0; axis < 3; ++axis)
        EXPECT_THAT(region.half_size[axis] - reach[axis], AllOf(Gt(0), Lt(0.25))) << axis;
}

TEST_F(Solve, ARoomIsHeldWhole) {
    take_posed({.shape = Shape::room, .views = 32, .width = 200, .height = 150}, {}, {});
    const Scene scene = solve().scene;
    EXPECT_EQ(scene.kind, SceneKind::indoor);
    const auto [x, y, z] = scene.region.half_size;
    EXPECT_THAT((std::array{std::max(x, y) - 2, std::min(x, y) - 1.5, z - 1}), Each(AllOf(Gt(0), Lt(0.4))));
}

TEST_F(Solve, TheKindCanBeCorrected) {
    take_posed({.views = 16}, {}, {});
    const Scene scene = solve({.kind = SceneKind::outdoor}).scene;
    EXPECT_EQ(scene.kind, SceneKind::outdoor);
    EXPECT_GT(scene.region.half_size.x, 1.1);
}

TEST_F(Solve, GivenCamerasThatDoNotFitAreRefused) {
    take_posed({.views = 16, .width = 320, .height = 240}, {rotation_about({0, 0, 1.5})}, {});
    expect_refusal("do not fit the photos");
}

TEST_F(Solve, APanOnTheSpotIsRefused) {
    take_photos(8, [](int i) {
        return render(world_of(Shape::figure),
                      {walk(0).lens, Rigid{rotation_about({0, 0.06 * i, 0})} * walk(0).camera_from_world}, 2);
    });
    expect_refusal("stays on one spot");
}

TEST_F(Solve, AStillClipIsRefused) {
    write_image(folder / "still.png", render(world_of(Shape::figure), walk(0), 2));
    ffmpeg({"-loop", "1", "-i", folder / "still.png", "-frames:v", "40", "-vf", "noise=alls=6:allf=t",
            input / "still.mp4"});
    expect_refusal("no movement");
}

TEST_F(Solve, ABlankWallAndTwoPhotosAreRefused) {
    take_photos(2, [](int) { return marked_picture(); });
    expect_refusal("only 2 views");
    take_photos(5, [](int) { return marked_picture(); });
    expect_refusal("no texture");
}

TEST_F(Solve, ASubjectThatMovesAmongStillSurroundingsIsRefused) {
    take_photos(10, [](int i) {
        const World figure = world_of(Shape::figure);
        const Vec3f shift{0, 0.04F * std::sin(2.0F * i), 0.05F * std::cos(2.3F * i)};
        const auto world = [&](const Vec3f& origin, const Vec3f& direction) {
            return figure(is_near_figure(origin, direction) ? origin + shift : origin, direction);
        };
        return render(world, walk(i, 0.3), 2);
    });
    expect_refusal("subject moves");
}

}  // namespace
}  // namespace gradina

#include <gmock/gmock.h>

#include <numeric>
#include <opencv2/core/mat.hpp>
#include <random>

#include "core/solve/colmap.h"
#include "core/solve/contradiction.h"
#include "core/solve/keyframes.h"
#include "core/solve/nearest.h"
#include "core/solve/shutter.h"
#include "core/solve/tracks.h"
#include "tests/support/temp_folder.h"
#include "tools/synthetic/scene.h"

namespace gradina {
namespace {

using namespace testing;

// Eight true cameras along an arc, which all see the same points; each is matched with the next.
struct Arc {
    Arc() {
        std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): repeatable
        std::uniform_real_distribution any(0.0, 0.5);
        for (Vec3d& point : points) point = {any(random), any(random), any(random)};
        std::vector<std::pair<int, int>> matches(points.size());
        for (int i = 0; i < std::ssize(points); ++i) matches[i] = {i, i};
        for (int frame = 0; frame < 8; ++frame) {
            const Camera camera = synthetic::orbit_camera({.width = 800, .height = 600}, frame / 40.0);
            bundle.lenses = {{camera.lens}};
            bundle.shots.push_back({0, camera.camera_from_world});
            Features& features = evidence.features.emplace_back(Features{.colours = std::vector<Rgba>(points.size())});
            for (const Vec3d& point : points)
                features.pixels.push_back({camera.project(point).x, camera.project(point).y});
            if (frame > 0) evidence.pairs.push_back({frame - 1, frame, matches});
        }
        evidence.tracks = join_tracks(evidence.features, evidence.pairs);
    }

    std::array<Vec3d, 60> points{};
    Bundle bundle;
    Evidence evidence;
};

void expect_a_plain_search(const FindNearest& find) {
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): repeatable
    for (const int count : {2, 7, 45, 100}) {
        std::vector<Descriptor> queries(count), candidates(count + 3);
        for (auto* list : {&queries, &candidates}) {
            for (Descriptor& descriptor : *list) std::ranges::generate(descriptor, [&] { return random() % 90; });
        }
        const std::vector<Nearest> found = find(queries, candidates);
        for (int q = 0; q < count; ++q) {
            std::vector<std::pair<float, int>> ranked;
            for (const Descriptor& other : candidates) {
                const auto square = [](int a, int b) { return (a - b) * (a - b); };
                ranked.emplace_back(
                    std::inner_product(other.begin(), other.end(), queries[q].begin(), 0, std::plus{}, square),
                    ranked.size());
            }
            std::ranges::sort(ranked);
            ASSERT_THAT(found[q], FieldsAre(ranked[0].second, ranked[0].first, ranked[1].first));
        }
    }
}

TEST(Nearest, AgreesWithAPlainSearch) { expect_a_plain_search(find_nearest); }

TEST(Nearest, AgreesWithAPlainSearchThroughLibTorch) { expect_a_plain_search(std::bind_front(find_nearest_on, "cpu")); }

TEST(Tracks, AMatchThatWouldJoinTwoFeaturesOfOneFrameIsDropped) {
    Arc arc;
    arc.evidence.pairs.push_back({0, 7, {{0, 1}}});
    EXPECT_THAT(join_tracks(arc.evidence.features, arc.evidence.pairs),
                AllOf(SizeIs(60), Each(Field(&Track::sightings, SizeIs(8)))));
}

TEST(Bundle, TriangulationDropsTheWrongSightings) {
    Arc arc;
    for (const int frame : {0, 5}) arc.evidence.tracks[0].sightings[frame].pixel.y += 40;
    arc.bundle.triangulate(arc.evidence.tracks, 1);
    EXPECT_THAT(arc.bundle.points[0].sightings, SizeIs(6));
    EXPECT_LT(length(arc.bundle.points[0].position - arc.points[0]), 1e-9);
}

// Each frame turns at random by up to `shake` radians while it is read.
TEST(Shutter, ShakeIsUndoneAndAGlobalShutterIsLeftAlone) {
    for (const double shake : {0.0, 0.02}) {
        std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): repeatable
        const auto any = [&](double reach) { return reach * std::uniform_real_distribution(-1.0, 1.0)(random); };
        Bundle bundle = Arc().bundle;
        const Pinhole lens = bundle.lenses[0].pinhole;
        std::vector<Track> tracks(300);
        for (Track& track : tracks) track.position = {any(0.4), any(0.4), 0.45 + any(0.35)};
        for (int frame = 0; frame < 8; ++frame) {
            const Vec3d spin{any(shake), any(shake), any(shake)};
            for (Track& track : tracks) {
                const Vec3d seen = *bundle.shots[frame].camera_from_world * track.position;
                Vec3d pixel = lens.project(seen);
                for (int round = 0; round < 3; ++round)
                    pixel = lens.project(rotation_about(spin * (pixel.y / lens.height - 0.5)) * seen);
                track.sightings.push_back({frame, {pixel.x + any(0.1), pixel.y + any(0.1)}});
            }
        }
        bundle.triangulate(tracks, 30);
        const TempFolder folder;
        const Bundle fitted = fit_shutter(bundle, folder / "colmap", {});
        EXPECT_EQ(fitted.shots[3].spin == Vec3d{}, shake == 0);
        EXPECT_LT(mean_error(fitted), 0.15);

        // The view takes each point's pixel from where the frame has it.
        const cv::Mat shifts = shutter_shifts(fitted.shots[3].spin, fitted.lenses[0].pinhole);
        ASSERT_EQ(fitted.points.size(), tracks.size());
        for (std::size_t i = 0; i < tracks.size(); ++i) {
            const auto [x, y] = fitted.points[i].sightings[3].pixel;
            if (!lens.frames({x, y, 1})) continue;
            const auto shift = shifts.at<cv::Point2f>(static_cast<int>(y), static_cast<int>(x));
            ASSERT_LT(
                std::hypot(x + shift.x - tracks[i].sightings[3].pixel.x, y + shift.y - tracks[i].sightings[3].pixel.y),
                0.1);
        }
    }
}

TEST(Verdict, AGroupFittedToTheWrongSideIsTakenOut) {
    Arc arc;
    for (const int frame : {5, 6, 7}) {
        arc.bundle.shots[frame].camera_from_world =
            *arc.bundle.shots[frame].camera_from_world * Rigid{rotation_about({0, 0, 2})};
    }
    drop_contradicted(arc.bundle, arc.evidence);
    for (int frame = 0; frame < 8; ++frame) EXPECT_EQ(arc.bundle.shots[frame].camera_from_world.has_value(), frame < 5);
}

TEST(Verdict, TooFewPlacedViewsAreAFaultWorthAnotherTry) {
    Arc arc;
    arc.bundle.triangulate(arc.evidence.tracks, 1);
    EXPECT_EQ(diagnose(arc.bundle, arc.evidence).fault, "");
    for (int frame = 2; frame < 8; ++frame) arc.bundle.shots[frame].camera_from_world.reset();
    arc.bundle.triangulate(arc.evidence.tracks, 1);
    EXPECT_THAT(diagnose(arc.bundle, arc.evidence), FieldsAre(HasSubstr("Only 2 of 8 views"), false));
}

TEST(Keyframes, StandForDenseFramesAndPlaceThem) {
    constexpr int frames = 300;
    Bundle truth{{Lens{synthetic::orbit_camera({}, 0).lens}}};
    for (int frame = 0; frame < frames; ++frame)
        truth.shots.push_back({0, synthetic::orbit_camera({}, frame / 900.0).camera_from_world});
    std::mt19937 random(1);
    std::uniform_real_distribution place(-0.4, 0.4);
    std::vector<Track> tracks(60);
    for (Track& track : tracks) {
        const Vec3d point{place(random), place(random), place(random)};
        for (int frame = 0; frame < frames; ++frame)
            track.sightings.push_back({frame, truth.lenses[0].project(*truth.shots[frame].camera_from_world * point)});
    }
    const std::vector<Track> mapped = in_keyframes(tracks, truth.shots);
    EXPECT_EQ(mapped[0].sightings.size(), 76U);

    Bundle bundle{truth.lenses, std::vector<Shot>(frames)};
    for (const Sighting& sighting : mapped[0].sightings) bundle.shots[sighting.frame] = truth.shots[sighting.frame];
    place_between_keyframes(bundle, tracks, mapped, 1);
    ASSERT_EQ(bundle.placed(), frames);
    EXPECT_LT(
        length(bundle.shots[101].camera_from_world->translation - truth.shots[101].camera_from_world->translation),
        1e-4);

    for (std::size_t k = 0; k < tracks.size(); ++k)
        std::erase_if(tracks[k].sightings, [&](const Sighting& sighting) { return (sighting.frame + k) % 2 != 0; });
    EXPECT_EQ(in_keyframes(tracks, truth.shots)[0].sightings.size(), 150U) << "neighbours that share nothing all stay";
}

}  // namespace
}  // namespace gradina

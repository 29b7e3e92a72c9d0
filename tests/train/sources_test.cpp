#include "core/train/sources.h"

#include <gmock/gmock.h>

#include "core/scene/camera.h"

namespace gradina {
namespace {

// Beside the first view, and aimed above or below what that looks at.
kernels::ViewGeometry view_beside(double aside, double rise) {
    const Vec3d eye{50, 200 + aside, 200};
    const Mat3f rotation = look_at(eye, {150, 200, 200 + rise}, {0, 0, 1}).rotation.as<float>();
    return {rotation, Mat3f::identity(), eye.as<float>(), 100, 100, 100, 50, 50, 100, 100};
}

std::vector<int> sources_of_first(const std::vector<int>& left_out, int count) {
    std::vector views{view_beside(0, 0), view_beside(20, 70)};
    for (const double aside : {-18, 18, -20, 20, -22, 22}) views.push_back(view_beside(aside, -25));
    const std::vector<kernels::Source> sources = choose_sources(views, left_out, {400, 400, 400}, 10, count);
    std::vector<int> chosen(count);
    for (int k = 0; k < count; ++k) chosen[k] = sources[k].view;
    return chosen;
}

TEST(Sources, IncludeTheOneViewThatSeesTheRestOfThePicture) {
    EXPECT_NE(sources_of_first({}, 1).front(), 1);
    EXPECT_THAT(sources_of_first({}, 3), testing::Contains(1));
}

TEST(Sources, AreNeverTheViewItselfNorOneLeftOut) {
    EXPECT_THAT(sources_of_first({1, 4}, 12), testing::Each(testing::AnyOf(2, 3, 5, 6, 7)));
}

TEST(Sources, OnALongRouteAreViewsOfTheSamePlace) {
    std::vector<kernels::ViewGeometry> views(2000, view_beside(0, 0));
    for (std::size_t k = 0; k < views.size(); ++k) views[k].centre.y = 15.0F * k;
    const std::vector<kernels::Source> sources = choose_sources(views, {}, {400, 30'000, 400}, 10, 2);
    for (int k = 0; k < std::ssize(sources); ++k)
        ASSERT_THAT(std::abs(sources[k].view - k / 2), testing::AnyOf(1, 2, 3)) << "of view " << k / 2;
}

}  // namespace
}  // namespace gradina

#include "tools/synthetic/scene.h"

#include <gtest/gtest.h>

#include "tools/synthetic/render.h"

namespace gradina::synthetic {
namespace {

TEST(SyntheticScene, PhotosShowTheSurfaceWhereTheCamerasPutIt) {
    const Scene scene = make_scene({.shape = Shape::sphere});
    double error = 0;
    int count = 0;
    for (const View& view : scene.views) {
        for (const TiePoint& point : scene.points) {
            const Vec3d normal = normalized(point.position - Vec3d{0, 0, 0.4});
            if (point.position.z < 0.01 || dot(normal, normalized(view.camera.centre() - point.position)) < 0.5)
                continue;
            const Vec3i pixel = view.camera.project(point.position).as<int>();
            const float truth = 255 * surface_colour(Shape::sphere, point.position.as<float>()).y;
            error += std::abs(view.image->at(pixel.x, pixel.y).g - truth);
            ++count;
        }
    }
    ASSERT_GT(count, 500);
    EXPECT_LT(error / count, 5);
}

TEST(SyntheticScene, CamerasStandInFreeSpaceAndTheRegionHoldsTheShape) {
    for (const Shape shape : {Shape::sphere, Shape::figure, Shape::room}) {
        const Scene scene = make_scene({.shape = shape, .width = 16, .height = 12});
        for (const View& view : scene.views) EXPECT_GT(distance(shape, view.camera.centre().as<float>()), 0.3);
        ASSERT_GT(scene.points.size(), 300U);
        for (const TiePoint& point : scene.points) {
            const Vec3f place = (scene.region.region_from_world * point.position).as<float>();
            EXPECT_LT(box_distance(place, scene.region.half_size.as<float>()), 1e-3);
            EXPECT_LT(std::min<double>(distance_in_region(shape, scene.region, place), place.z - *scene.region.ground),
                      1e-3);
        }
    }
}

}  // namespace
}  // namespace gradina::synthetic

#include "core/mesh/asset.h"

#include <gtest/gtest.h>

#include "core/base/error.h"
#include "tests/support/known_field.h"
#include "tests/support/mesh_checks.h"
#include "tests/support/own_image.h"
#include "tests/support/texture_checks.h"
#include "tools/synthetic/noise.h"
#include "tools/synthetic/render.h"

namespace gradina {
namespace {

using synthetic::Shape;

constexpr synthetic::Shoot shoot{.shape = Shape::sphere, .width = 200, .height = 150, .samples = 1};
constexpr ExportOptions small{.faces = 2000, .texture_size = 256};

class BuildAsset : public testing::Test {
protected:
    [[nodiscard]] Asset build(const ExportOptions& options = small) const {
        return build_asset(field_of(solid, scene.region, 0.02F), scene, options, {});
    }

    // The mean distance, in steps of 255, from the true colour, over the faces that the cameras saw well.
    [[nodiscard]] double colour_error() const {
        const Model model = build().model;
        double sum = 0, count = 0;
        for (const Face& face : model.mesh.faces) {
            const Vec3f point =
                (inverse(scene.region.region_from_world) * model.mesh.centre(face).as<double>()).as<float>();
            if (point.z < 0.3F) continue;
            sum += length(map_at(model.colour, model.mesh, face) -
                          synthetic::surface_colour(Shape::sphere, point) * 255.0F);
            ++count;
        }
        return sum / count;
    }

    // Where a ray of the world meets the sphere grown by `margin`.
    static std::optional<Vec3f> normal_seen(const Vec3f& origin, const Vec3f& direction, float margin = 0) {
        const Vec3f from = origin - Vec3f{0, 0, 0.4F};
        const Vec3f nearest = from - direction * dot(from, direction);
        const float depth = (0.5F + margin) * (0.5F + margin) - dot(nearest, nearest);
        if (depth < 0) return std::nullopt;
        return normalized(nearest - direction * std::sqrt(depth));
    }

    static const Scene& clean_scene() {
        static const Scene made = synthetic::make_scene(shoot);
        return made;
    }

    Scene scene = clean_scene();
    synthetic::Solid solid = solid_of(Shape::sphere, scene.region);
};

TEST_F(BuildAsset, TakesTheTrueColoursFromThePhotos) { EXPECT_LT(colour_error(), 7); }

TEST_F(BuildAsset, EvensOutExposure) {
    const double clean = colour_error();
    for (std::size_t i = 0; i < scene.views.size(); ++i) {
        View& view = scene.views[i];
        view.image = std::make_shared<Image>(synthetic::render(
            world_of(Shape::sphere), view.camera, 1, {.exposure = std::array{0.7F, 1.0F, 1.0F, 1.15F}[i / 2 % 4]}));
    }
    EXPECT_LT(colour_error(), clean + 1);
}

TEST_F(BuildAsset, PassesOverBlurredPhotos) {
    const double clean = colour_error();
    for (std::size_t i = 0; i < scene.views.size(); i += 3) {
        const Image sharp = *scene.views[i].image;
        Image& blurred = own_image(scene.views[i]);
        for (std::size_t pixel = 5; pixel + 5 < sharp.pixels.size(); ++pixel) {
            Vec3f sum{};
            for (std::size_t other = pixel - 5; other <= pixel + 5; ++other) sum += as_vector(sharp.pixels[other]);
            blurred.pixels[pixel] = as_rgba(sum / 11.0F);
        }
    }
    EXPECT_LT(colour_error(), clean + 1.5);
}

TEST_F(BuildAsset, LeavesOutHighlights) {
    const double clean = colour_error();
    for (View& view : scene.views) {
        view.image = std::make_shared<Image>(synthetic::render(
            [](const Vec3f& origin, const Vec3f& direction) {
                const float facing = -dot(normal_seen(origin, direction).value_or(direction), direction);
                return world_of(Shape::sphere)(origin, direction) +
                       Vec3f{0.5F, 0.5F, 0.5F} * synthetic::ramp(0.98F, 0.99F, facing);
            },
            view.camera, 1));
    }
    EXPECT_LT(colour_error(), clean + 1.5);
}

TEST_F(BuildAsset, TakesNoBackdropThroughMasksThatAreTooWide) {
    const auto margin = static_cast<float>(2 * pixel_size(shoot));
    for (View& view : scene.views) {
        view.image = std::make_shared<Image>(synthetic::render(
            [&](const Vec3f& origin, const Vec3f& direction) {
                if (normal_seen(origin, direction)) return Vec3f{0.3F, 0.6F, 0.3F};
                return Vec3f{1, 0, normal_seen(origin, direction, margin) ? 1 : 0.9F};
            },
            view.camera, 1));
        for (Rgba& pixel : own_image(view).pixels) pixel.a = pixel.r == 255 && pixel.b < 255 ? 0 : 255;
    }
    solid = [margin, exact = solid](const Vec3f& p) { return exact(p) - margin; };  // as those masks would train it
    for (const Rgba& texel : build().model.colour.pixels) ASSERT_LT(length(as_vector(texel) - Vec3f{77, 153, 77}), 12);
}

TEST_F(BuildAsset, NormalMapRestoresTheRelief) {
    solid = [smooth = solid](const Vec3f& p) {
        return smooth(p) + (p.z > -0.3F ? 0.015F * synthetic::noise(p * 12.0F).x : 0);
    };
    const Model model = build({.faces = 300, .texture_size = 512}).model;
    double with_map = 0, without = 0;
    for (const Face& face : model.mesh.faces) {
        if (model.mesh.centre(face).z < -0.2F) continue;
        const Vec3f plain = normalized(blend(model.mesh.normals, face, {1, 1, 1}));
        Vec3f point = model.mesh.centre(face);
        for (int step = 0; step < 4; ++step) point -= plain * solid(point);
        const Vec3f truth = synthetic::normal_of(solid, point, 0.01F);
        with_map += length(shading_normal(model, face) - truth);
        without += length(plain - truth);
    }
    EXPECT_LT(with_map, 0.3 * without);
}

TEST_F(BuildAsset, OcclusionDarkensACrease) {
    const Model model = build({.faces = 2000, .texture_size = 256, .keep_ground = true}).model;
    const auto light_near = [&](const Vec3f& point) {
        const auto gap = [&](const Face& face) { return length(model.mesh.centre(face) - point); };
        return map_at(model.occlusion, model.mesh, std::ranges::min(model.mesh.faces, {}, gap)).x;
    };
    EXPECT_GT(light_near({0, 0, 0.4F}), 245);
    EXPECT_LT(light_near({0.34F, 0, -0.48F}), 128);
}

TEST_F(BuildAsset, EachLevelOfDetailHasHalfTheFacesAndItsOwnMaps) {
    const Asset asset = build({.faces = 2000, .texture_size = 256, .detail_levels = 2});
    ASSERT_EQ(asset.detail_levels.size(), 2U);
    for (double faces = 1000; const Model& level : asset.detail_levels) {
        EXPECT_NEAR(level.mesh.faces.size(), faces, 10);
        EXPECT_TRUE(level.textured() && flaws_of(level.mesh).watertight());
        faces /= 2;
    }
}

TEST_F(BuildAsset, StopsWhenAsked) {
    std::stop_source stop;
    const Progress progress(stop.get_token(),
                            [&](double done, std::string_view) { (void)(done > 0.7 && stop.request_stop()); }, {});
    EXPECT_THROW(build_asset(field_of(solid, scene.region, 0.04F), scene, small, progress), Cancelled);
}

}  // namespace
}  // namespace gradina

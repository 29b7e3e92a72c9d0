#include "core/classic/methods.h"

#include <gtest/gtest.h>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/cpu/cpu_ranks.h"
#include "tests/support/impaired.h"
#include "tests/support/temp_folder.h"
#include "tests/support/trained.h"
#include "tools/synthetic/render.h"

namespace gradina {
namespace {

constexpr SurfaceDetail coarse{.resolution = 96};

// The figure in broad colours before a plain backdrop, which these methods can learn in seconds.
const Scene& plain_scene() {
    static const Scene scene = [] {
        const auto world = [](Vec3f point, const Vec3f& direction) {
            for (int step = 0; step < 50 && length(point) < 4; ++step) {
                const float gap = synthetic::distance(synthetic::Shape::figure, point);
                if (gap < 2e-3F) {
                    return Vec3f{0.6F, 0.6F, 0.6F} +
                           Vec3f{std::sin(7 * point.x), std::sin(7 * point.y), std::sin(7 * point.z)} * 0.35F;
                }
                point += direction * gap;
            }
            return Vec3f{0.1F, 0.1F, 0.15F};
        };
        Scene made = synthetic::make_scene({.width = 80, .height = 60, .samples = 1});
        for (View& view : made.views) view.image = std::make_shared<Image>(synthetic::render(world, view.camera, 1));
        return made;
    }();
    return scene;
}

class ClassicMethods : public testing::TestWithParam<MethodKind> {
protected:
    static TrainOptions lasting(int iterations, int rays) {
        return {.rays_per_batch = rays, .method = GetParam(), .settings = {{"max_iter", std::to_string(iterations)}}};
    }
};

TEST_P(ClassicMethods, ConvergeOnAKnownShape) {
    Training training(plain_scene(), lasting(300, 128), cpu_ranks(1, 1), make_any_method);
    training.start({});
    const double before = field_error(training.surface(coarse));
    train_until(training, 1);
    const double error = field_error(training.surface(coarse));
    RecordProperty("error_px", formatted("{:.2f} from {:.2f}", error, before));
    EXPECT_GT(before, 10);
    EXPECT_LT(error, 4) << "the mean distance in pixels";

    const Image picture = training.render(
        in_region_frame(synthetic::orbit_camera({.width = 16, .height = 12}, 0.3), plain_scene().region));
    EXPECT_GT(picture.at(8, 6).a, 192);
    EXPECT_LT(picture.at(0, 0).a, 128);
    const Camera away{{4, 4, 4, 4, 2, 2}, look_at({3, 0, 0}, {4, 0, 0}, {0, 0, 1})};
    EXPECT_EQ(training.render(away).at(2, 2).a, 0);
}

TEST_P(ClassicMethods, GoOnThroughChangesOfRanksAndExchangeAndFromACheckpoint) {
    const TempFolder temp;
    const TrainOptions options = lasting(100, 64);
    Training steady(plain_scene(), options, cpu_ranks(1, 1), make_any_method);
    Training moved(plain_scene(), options, cpu_ranks(1, 1), make_any_method);
    for (Training* training : {&steady, &moved}) {
        training->start({});
        train_until(*training, 0.05);
    }
    const SurfaceField earlier = steady.surface({32});
    moved.set_devices(cpu_ranks(2, 1));
    const double sparse_bytes = moved.step().ranks[1].bytes_sent;
    moved.set_exchange(GradientExchange::dense);
    EXPECT_GT(moved.step().ranks[1].bytes_sent, 5 * sparse_bytes);
    for (int step = 0; step < 2; ++step) steady.step();
    EXPECT_LT(field_difference(moved.surface({32}), steady.surface({32})),
              0.05 * field_difference(earlier, steady.surface({32})));

    moved.save(temp / "model");
    Training reopened(plain_scene(), options, cpu_ranks(1, 2), make_any_method);
    reopened.restore(temp / "model");
    EXPECT_EQ(reopened.totals().iterations, moved.totals().iterations);
    EXPECT_LT(field_difference(reopened.surface({32}), moved.surface({32})), 1e-3);
    EXPECT_TRUE(std::isfinite(reopened.step().loss));

    EXPECT_THROW(Training(plain_scene(), {}, cpu_ranks(1, 1)).restore(temp / "model"), Error);
    write_atomically(temp / "model", read_file(temp / "model").substr(0, 5000));
    EXPECT_THROW(reopened.restore(temp / "model"), Error);
}

TEST_P(ClassicMethods, TakeFewerRaysAtATimeWhenMemoryRunsOut) {
    const auto failures = std::make_shared<int>(0);
    const auto run_out = [failures] {
        if (std::exchange(*failures, 0) > 0) throw std::bad_alloc();
    };
    Training steady(plain_scene(), lasting(100, 64), cpu_ranks(1, 1), make_any_method);
    Training squeezed(
        plain_scene(), lasting(100, 64),
        impaired_by(cpu_ranks(1, 1), 0, [=](ImpairedBackend& backend) { backend.before_sharing = run_out; }),
        make_any_method);
    for (Training* training : {&steady, &squeezed}) {
        training->start({});
        training->step();
    }
    *failures = 1;
    EXPECT_NEAR(squeezed.step().loss, steady.step().loss, 1e-4);
    EXPECT_EQ(squeezed.take_events().back().label, "Out of memory");
}

INSTANTIATE_TEST_SUITE_P(, ClassicMethods, testing::Values(MethodKind::neuralangelo, MethodKind::bakedangelo));

}  // namespace
}  // namespace gradina

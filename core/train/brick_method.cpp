// The default method: a Trainer, with the levels and budgets of its schedule.
#include <algorithm>

#include "core/train/hand_over.h"
#include "core/train/held_out.h"
#include "core/train/memory_plan.h"
#include "core/train/shared_parameters.h"

namespace gradina {
namespace {

class BrickMethod final : public Method {
public:
    BrickMethod(const Scene& scene, Rank rank, Division division)
        : scene_(scene), trainer_(scene, std::move(rank), std::move(division)) {}

    [[nodiscard]] const Rank& rank() const override { return trainer_.rank(); }

    void carry_out(const Order& order, const Progress& progress, Report& report) override {
        const int layout = trainer_.exchange().layout();
        if (order.task == Task::start) trainer_.start(order.frame, progress);
        if (order.task == Task::restore) {
            TrainedModel brought = order.state ? order.state->model.copied_to(backend().device())
                                               : load_checkpoint(order.checkpoint, scene_, backend().device()).model;
            if (order.frame.voxel > 0) brought.bricks = brought.bricks.resampled(order.frame, backend());
            trainer_.restore(brought);
        }
        if (order.task == Task::resume) trainer_.resume(*order.state);
        if (order.task == Task::change_level) trainer_.change_level(order.frame);
        if (order.task == Task::step) report.step = trainer_.step(order.step);
        if (order.task == Task::collect) trainer_.exchange().collect(model().bricks.values());
        report.upkeep = trainer_.exchange().layout() != layout;
    }

    RankClock take_clock() override { return trainer_.exchange().take_clock(); }

    [[nodiscard]] Order opening(const TrainOptions& /*options*/, double bytes,
                                const Progress& /*progress*/) const override {
        require_memory_to_start(bytes, scene_);
        return {Task::start, LatticeFrame::covering(scene_.region, first_voxel_)};
    }

    [[nodiscard]] std::pair<Course, Order> reopening(const std::filesystem::path& checkpoint) const override {
        const Checkpoint loaded = load_checkpoint(checkpoint, scene_, at::kCPU);
        return {loaded.course, {.task = Task::restore, .state = std::make_shared<TrainerState>(loaded.model)}};
    }

    [[nodiscard]] Order hand_over(std::span<Method* const> ranks) const override {
        std::vector<Trainer*> trainers(ranks.size());
        std::ranges::transform(ranks, trainers.begin(),
                               [](Method* method) { return &static_cast<BrickMethod*>(method)->trainer_; });
        return gradina::hand_over(trainers);
    }

    // The optimiser starts afresh, as at any change of level.
    [[nodiscard]] std::optional<Order> lightened(const Order* refused, Course& course) const override {
        constexpr double growth = 1.25;  // for about two thirds of the memory
        const int level = static_cast<int>(course.level);
        if (voxel_of(level, course) > 0.99 * first_voxel_) return std::nullopt;
        course.budget.finest_voxel = std::min(growth * voxel_of(level, course), first_voxel_);
        return Order{.task = Task::restore,
                     .frame = level_order(course).frame,
                     .state = std::make_shared<TrainerState>(refused != nullptr ? refused->state->model
                                                                                : model().copied_to(at::kCPU))};
    }

    [[nodiscard]] std::vector<double> shares() const override { return trainer_.exchange().division().shares; }
    [[nodiscard]] BatchRange batches() const override { return {.most_per_step = trainer_.sweep_rays()}; }

    [[nodiscard]] Budget budget(double rays, double area) const override { return budget_for(rays, scene_, area); }
    [[nodiscard]] Budget budget(Quality quality, double area) const override {
        return budget_for(quality, scene_, area);
    }

    [[nodiscard]] double area() const override { return trainer_.area(); }
    [[nodiscard]] double least_voxel(double area, double bytes) const override {
        return finest_voxel_within(bytes, scene_, area);
    }
    [[nodiscard]] double least_progress(const Course& course) const override {
        return level_start(static_cast<int>(course.level));
    }

    bool enter_level(Course& course) const override {
        const int level = level_at(course.totals.progress);
        if (level <= course.level && voxel_of(level, course) >= 0.8 * model().bricks.frame().voxel) return false;
        course.level = level;
        course.area = area();
        return true;
    }

    [[nodiscard]] Order level_order(const Course& course) const override {
        return {Task::change_level,
                LatticeFrame::covering(scene_.region, voxel_of(static_cast<int>(course.level), course))};
    }

    [[nodiscard]] CheckpointWriter checkpoint(const Course& course) const override {
        return writer_of({course, model()});
    }

    [[nodiscard]] SurfaceField surface(double progress, const SurfaceDetail& /*detail*/) const override {
        return model().surface(geometry(in_region_frame(scene_.views.front().camera, scene_.region)), look(progress),
                               backend());
    }

    [[nodiscard]] std::vector<Camera> cameras() const override {
        return refined_cameras(scene_, download<float>(model().shared));
    }

    [[nodiscard]] Image render(const Camera& camera, double progress) const override {
        return model().render(geometry(camera), look(progress), backend());
    }

    [[nodiscard]] std::optional<double> held_out_psnr(double progress) const override {
        return gradina::held_out_psnr(trainer_.photos(), 256, [&](const kernels::ViewGeometry& view) {
            return model().render(view, look(progress), backend());
        });
    }

private:
    [[nodiscard]] const TrainedModel& model() const { return trainer_.model(); }
    [[nodiscard]] Backend& backend() const { return *rank().backend; }
    static kernels::LossSettings look(double progress) { return settings_at({progress}).loss; }

    [[nodiscard]] double voxel_of(int level, const Course& course) const {
        return voxel_at(level, first_voxel_, course.budget.finest_voxel);
    }

    [[nodiscard]] kernels::ViewGeometry geometry(const Camera& camera) const {
        return view_geometry(camera, 1, model().bricks.frame(), scene_.kind);
    }

    const Scene& scene_;
    double first_voxel_ = coarsest_voxel(scene_);
    Trainer trainer_;
};

}  // namespace

std::unique_ptr<Method> make_default_method([[maybe_unused]] MethodKind kind, const Scene& scene, Rank rank,
                                            Division division) {
    assert(kind == MethodKind::gradina);
    return std::make_unique<BrickMethod>(scene, std::move(rank), std::move(division));
}

}  // namespace gradina

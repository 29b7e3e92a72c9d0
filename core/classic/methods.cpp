// A checkpoint is little-endian: a Header, the grids' tables as 16-bit floats, the networks' as 32-bit floats, and a
// checksum. Adam's moments are left out.
#include "core/classic/methods.h"

#include <algorithm>
#include <cstring>

#include "core/base/system.h"
#include "core/classic/fit.h"
#include "core/classic/inspect.h"
#include "core/classic/learner.h"
#include "core/train/checkpoint_file.h"
#include "core/train/held_out.h"
#include "core/train/operator_threads.h"
#include "core/train/orders.h"

namespace gradina {
namespace classic {
namespace {

constexpr std::array<char, 8> signature{'G', 'R', 'A', 'D', 'H', 'A', 'S', '1'};

struct Header {
    std::array<char, 8> kind = signature;
    Course course;
    std::int64_t views = 0;
    Recipe recipe;
};
static_assert(sizeof(Header) == 472, "the layout is the file format");

class ClassicMethod final : public Method {
public:
    ClassicMethod(MethodKind kind, const Scene& scene, Rank rank, Division division)
        : kind_(kind), scene_(scene), rank_(std::move(rank)), shares_(std::move(division.shares)) {
        // Autograd frees and takes megabytes in every step, and faulting them in costs as much as the arithmetic.
        if (!device_.is_gpu()) keep_freed_memory();
    }

    [[nodiscard]] const Rank& rank() const override { return rank_; }

    void carry_out(const Order& order, const Progress& progress, Report& report) override {
        const OperatorThreads alone(1);
        if (order.task == Task::start) progress.advance(0, "Making the hash grid");
        if (order.task == Task::start || order.task == Task::resume) take_over(order);
        if (order.task == Task::restore) take_over(order.tensors.empty() ? reopening(order.checkpoint).second : order);
        if (order.task != Task::step) return;
        StepOrder step = order.step;
        if (step.shares.size() == shares_.size()) shares_ = step.shares;
        step.shares = shares_;
        report.step = learner_->step(step, order.exchange);
    }

    RankClock take_clock() override {
        return {learner_ ? learner_->take_packing_seconds() : 0, rank_.collective->take_traffic()};
    }

    [[nodiscard]] Order opening(const TrainOptions& options, double bytes, const Progress& progress) const override {
        const int ranks = rank_.collective->size();
        const double memory = bytes / (device_.is_gpu() ? 1 : 1.5);  // saving takes some too
        const Fit fit = fitted(scene_, options, {device_.is_gpu(), ranks, device_.threads(), memory});
        for (const std::string& note : fit.notes) progress.note(note);
        return {.task = Task::start, .recipe = std::string(bytes_of(fit.recipe))};
    }

    [[nodiscard]] std::pair<Course, Order> reopening(const std::filesystem::path& checkpoint) const override {
        CheckpointReader file(checkpoint);
        Header header;
        file.take(&header, sizeof header);
        file.require(header.kind == signature && header.views == views() && header.recipe.method == kind_ &&
                     is_sound(header.recipe) && header.course.budget.rays > 0);
        Order order{.task = Task::restore, .recipe = std::string(bytes_of(header.recipe))};
        const auto shapes = Layout(header.recipe, views()).table_shapes();
        for (const auto& shape : shapes)
            order.tensors.push_back(file.tensor(shape, &shape == &shapes.back() ? at::kFloat : at::kHalf));
        file.require(file.finished());
        return {header.course, order};
    }

    // All ranks hold the same model.
    [[nodiscard]] Order hand_over(std::span<Method* const> /*ranks*/) const override {
        Order order{.task = Task::resume, .recipe = std::string(bytes_of(model().recipe)), .halvings = halvings_};
        for (const Table& table : model().tables) order.tensors.push_back(copy_on(at::kCPU, table.values));
        std::ranges::copy(learner_->optimiser_state(), std::back_inserter(order.tensors));
        return order;
    }

    [[nodiscard]] std::optional<Order> lightened(const Order* refused, Course& /*course*/) const override {
        constexpr int most_halvings = 6;
        Order order = refused != nullptr ? *refused : hand_over({});
        return ++order.halvings <= most_halvings ? std::optional(order) : std::nullopt;
    }

    [[nodiscard]] std::vector<double> shares() const override { return shares_; }
    [[nodiscard]] BatchRange batches() const override {
        return {.least = usual_batch(model().recipe, rank_.collective->size()), .fixed = true};
    }

    [[nodiscard]] Budget budget(double rays, double /*area*/) const override { return {.rays = rays}; }
    [[nodiscard]] Budget budget(Quality quality, double /*area*/) const override {
        return {.rays = model().recipe.budgets[static_cast<int>(quality)]};
    }

    [[nodiscard]] CheckpointWriter checkpoint(const Course& course) const override {
        std::vector<at::Tensor> parts;
        for (const Table& table : model().tables)
            parts.push_back(&table == &model().networks() ? table.values.clone() : table.values.to(at::kHalf));
        return checkpoint_writer(bytes_of(Header{signature, course, views(), model().recipe}), parts);
    }

    [[nodiscard]] SurfaceField surface(double progress, const SurfaceDetail& detail) const override {
        return sample_surface(model(), phase_at(model().recipe, progress), scene_.region, detail);
    }

    [[nodiscard]] std::vector<Camera> cameras() const override {
        std::vector<Camera> given(scene_.views.size());
        std::ranges::transform(scene_.views, given.begin(), &View::camera);
        return given;
    }

    [[nodiscard]] Image render(const Camera& camera, double progress) const override {
        return learner_->draw(view_geometry(camera, 1, learner_->frame(), scene_.kind), progress);
    }

    [[nodiscard]] std::optional<double> held_out_psnr(double progress) const override {
        return gradina::held_out_psnr(
            learner_->photos(), device_.is_gpu() ? 128 : 48,
            [&](const kernels::ViewGeometry& view) { return learner_->draw(view, progress); });
    }

private:
    [[nodiscard]] const Model& model() const { return learner_->model(); }
    [[nodiscard]] int views() const { return static_cast<int>(scene_.views.size()); }

    void take_over(const Order& order) {
        Recipe recipe;
        assert(order.recipe.size() == sizeof recipe);
        std::memcpy(&recipe, order.recipe.data(), sizeof recipe);
        learner_.reset();
        halvings_ = order.halvings;
        if (order.task == Task::start) return learn(Model(recipe, views(), device_));
        const std::size_t tables = Layout(recipe, views()).table_shapes().size();
        learn(Model(recipe, views(), device_, std::span(order.tensors).first(tables)));
        if (order.task == Task::resume) learner_->take_optimiser_state(std::span(order.tensors).subspan(tables));
    }

    void learn(Model model) { learner_.emplace(scene_, rank_, std::move(model), halvings_); }

    MethodKind kind_;
    const Scene& scene_;
    Rank rank_;
    Device device_{*rank_.backend};
    std::vector<double> shares_;
    int halvings_ = 0;
    std::optional<Learner> learner_;
};

}  // namespace
}  // namespace classic

std::unique_ptr<Method> make_any_method(MethodKind kind, const Scene& scene, Rank rank, Division division) {
    if (kind == MethodKind::gradina) return make_default_method(kind, scene, std::move(rank), std::move(division));
    return std::make_unique<classic::ClassicMethod>(kind, scene, std::move(rank), std::move(division));
}

}  // namespace gradina

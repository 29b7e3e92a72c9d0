#include "core/train/device_check.h"

#include "core/base/error.h"
#include "core/train/ball_scene.h"
#include "core/train/hand_over.h"

namespace gradina {
namespace {

// Tensor cores round to 16 bits, and rounding sends the odd ray to the other side of a threshold.
constexpr double tolerance = 0.05;

void take_check_step(Trainer& trainer) { trainer.step({.progress = 0.15, .rays_per_batch = default_rays_per_batch}); }

Trainer lone_trainer(const Scene& scene, const OpenRanks& devices, int place) {
    constexpr int sections = 4;
    return {scene, std::move(devices.open({place}).front()), Division::equal(sections, 1)};
}

struct Finding {
    const char* name;
    at::Tensor values;
};

// With no momentum, Adam's mean after a step is in proportion to the gradient.
std::vector<Finding> findings_of_step(Trainer& trainer, const TrainerState& before) {
    trainer.resume(before);
    take_check_step(trainer);
    const TrainerState after = trainer.state();
    const at::Tensor shared = after.shared_optimiser.mean.cpu();
    return {{"gradient of the surface", after.brick_optimiser.mean.cpu()},
            {"gradient of the shading", shared.slice(0, 0, kernels::offset::loss)},
            {"update of the surface", after.model.bricks.values().cpu() - before.model.bricks.values()}};
}

std::optional<std::string> disagreement(const std::vector<Finding>& found, const std::vector<Finding>& expected) {
    for (std::size_t k = 0; k < found.size(); ++k) {
        const at::Tensor& truth = expected[k].values;
        const double error = ((found[k].values - truth).norm() / truth.norm()).item<double>();
        if (!std::isfinite(error)) return formatted("its {} is not a number", found[k].name);
        if (error > tolerance) return formatted("its {} differs from the CPU's by {:.0f}%", found[k].name, 100 * error);
    }
    return std::nullopt;
}

}  // namespace

std::vector<std::optional<std::string>> check_devices(const OpenRanks& devices, const OpenRanks& trusted) {
    const Scene scene = ball_scene(16, 48);
    Trainer reference = lone_trainer(scene, trusted, 0);
    reference.start(LatticeFrame::covering(scene.region, coarsest_voxel(scene)), {});
    while (reference.state().position.sweeps < 12) take_check_step(reference);  // the rates have warmed up by then
    const Order order = hand_over(std::array{&reference});
    order.state->brick_optimiser.mean.zero_();
    order.state->shared_optimiser.mean.zero_();
    const std::vector<Finding> expected = findings_of_step(reference, *order.state);

    std::vector<std::optional<std::string>> verdicts;
    for (const int place : devices.all()) {
        try {
            Trainer trainer = lone_trainer(scene, devices, place);
            verdicts.push_back(disagreement(findings_of_step(trainer, *order.state), expected));
        } catch (const DeviceFault& fault) {
            verdicts.emplace_back(fault.what());
        } catch (const std::exception& failure) {
            const std::string_view reason = failure.what();
            verdicts.emplace_back(formatted("a trial step fails on it ({})", reason.substr(0, reason.find('\n'))));
        }
    }
    return verdicts;
}

}  // namespace gradina

// A way to learn a surface, as one rank runs it. Ranks, telemetry, tuning, previews and export know no more of it.
#pragma once

#include <filesystem>
#include <span>
#include <utility>

#include "core/train/checkpoint.h"
#include "core/train/exchange.h"

namespace gradina {

struct Order;
struct Report;

// What Auto may make of a batch: over all ranks, in rays.
struct BatchRange {
    int least = default_rays_per_batch;
    double most_per_step = default_rays_per_batch;
    bool fixed = false;  // `least` stands, and so do the devices
};

// The scene must outlive it.
class Method {
public:
    virtual ~Method() = default;

    [[nodiscard]] virtual const Rank& rank() const = 0;

    // Every rank is given the same orders, each on its own thread. Fills in the report's step and upkeep.
    virtual void carry_out(const Order& order, const Progress& progress, Report& report) = 0;
    virtual RankClock take_clock() = 0;

    // The rest is asked of the first rank alone, while none is at work.

    // The order that starts a run. Each rank has `bytes` to spare. What it makes of that and of the options is told to
    // `progress`.
    [[nodiscard]] virtual Order opening(const TrainOptions& options, double bytes, const Progress& progress) const = 0;
    // The order that goes on from a checkpoint. Throws an Error if the file is damaged.
    [[nodiscard]] virtual std::pair<Course, Order> reopening(const std::filesystem::path& checkpoint) const = 0;
    // The order that makes new ranks go on from these, which are of this method.
    [[nodiscard]] virtual Order hand_over(std::span<Method* const> ranks) const = 0;
    // The same, for ranks that have run out of memory; nothing if no less will do. `refused` is an order that failed
    // to bring them the model, or null if they have it. The course's budget is cut to match.
    [[nodiscard]] virtual std::optional<Order> lightened(const Order* refused, Course& course) const = 0;

    [[nodiscard]] virtual std::vector<double> shares() const = 0;
    [[nodiscard]] virtual BatchRange batches() const = 0;

    // For a number of rays or for a preset. `area` is the course's.
    [[nodiscard]] virtual Budget budget(double rays, double area) const = 0;
    [[nodiscard]] virtual Budget budget(Quality quality, double area) const = 0;

    // These are for a model that is rebuilt level by level. If the course has outgrown its level, `enter_level` moves
    // it on; once the budget has been fitted again, `level_order` moves the ranks on.
    [[nodiscard]] virtual double area() const { return 0; }
    // The finest voxel at which it fits in `bytes`.
    [[nodiscard]] virtual double least_voxel(double /*area*/, double /*bytes*/) const { return 0; }
    [[nodiscard]] virtual double least_progress(const Course& /*course*/) const { return 0; }
    virtual bool enter_level(Course& /*course*/) const { return false; }
    [[nodiscard]] virtual Order level_order(const Course& course) const;

    // Give the order to collect before these two.
    [[nodiscard]] virtual CheckpointWriter checkpoint(const Course& course) const = 0;
    [[nodiscard]] virtual SurfaceField surface(double progress, const SurfaceDetail& detail) const = 0;

    // As in Training.
    [[nodiscard]] virtual std::vector<Camera> cameras() const = 0;
    [[nodiscard]] virtual Image render(const Camera& camera, double progress) const = 0;
    [[nodiscard]] virtual std::optional<double> held_out_psnr(double progress) const = 0;
};

// For one run's scene and method.
using MethodForRank = std::function<std::unique_ptr<Method>(Rank, Division)>;

}  // namespace gradina

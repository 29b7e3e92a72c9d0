#include "core/classic/inspect.h"

#include <ATen/core/grad_mode.h>
#include <ATen/ops/cat.h>

#include <algorithm>
#include <set>

#include "core/base/error.h"
#include "core/base/system.h"
#include "core/classic/render.h"
#include "core/train/frame.h"

namespace gradina::classic {
namespace {

using Brick = SurfaceField::Brick;
constexpr int side = SurfaceField::side;

// Works out rows for points a part at a time, on the rank's threads. The result is in main memory.
at::Tensor in_parts(const Model& model, const Phase& phase, const std::vector<Vec3f>& points, int most,
                    const std::function<at::Tensor(Fields&, const at::Tensor&)>& work) {
    const at::Tensor all = upload(points, model.device.place());
    std::vector<at::Tensor> parts = all.split(most);
    model.device.share_out(static_cast<int>(parts.size()), [&](int k) {
        const at::NoGradGuard looking;
        Fields fields(model, phase);
        parts[k] = work(fields, parts[k]).cpu();
    });
    return at::cat(parts);
}

at::Tensor colour_bytes(const at::Tensor& colour, const at::Tensor& alpha) {
    return (at::cat({colour, alpha}, 1).clamp(0, 1) * 255 + 0.5).to(at::kByte);
}

Vec3i point_in(const Brick& brick, int index) {
    return brick.position * side + Vec3i{index % side, index / side % side, index / (side * side)};
}

// Starts from the bricks whose middles are near the surface, and follows it from there: a network's distances are too
// rough to say that any other brick is empty.
class Sampler {
public:
    Sampler(const Model& model, const Phase& phase, const Region& region, const SurfaceDetail& detail)
        : model_(model),
          phase_(phase),
          sphere_(model.recipe.sphere),
          frame_(LatticeFrame::covering(region, 2 * sphere_.radius / detail.resolution)),
          at_a_time_(static_cast<int>(std::min(std::pow(detail.block, 3), model.device.is_gpu() ? 0x1p18 : 0x1p12))) {}

    SurfaceField sample() {
        SurfaceField field{frame_.origin().as<float>(), frame_.voxel};
        const std::size_t most_bricks = spare_memory() / (4 * sizeof(Brick));  // the list grows, and the mesh follows
        seed();
        while (!waiting_.empty()) {
            if (known_.size() > most_bricks)
                throw Error("There is too little free memory for the surface at this resolution: ask for a lower one.");
            const std::size_t count = std::min<std::size_t>(waiting_.size(), 1024);
            for (std::size_t k = 0; k < count; ++k, waiting_.pop_back()) field.bricks.push_back({waiting_.back()});
            const std::span<Brick> fresh = std::span(field.bricks).last(count);
            measure(fresh);
            paint(fresh);
            for (const Brick& brick : fresh) follow(brick);
        }
        return field;
    }

private:
    [[nodiscard]] Vec3f in_sphere(const Vec3d& lattice_point) const {
        return ((frame_.origin() + lattice_point * double{frame_.voxel} - sphere_.centre) / sphere_.radius).as<float>();
    }

    [[nodiscard]] Vec3f middle_of(const Vec3i& brick) const {
        return in_sphere((brick * side).as<double>() + Vec3d{3.5, 3.5, 3.5});
    }

    // In voxels.
    [[nodiscard]] std::vector<float> distances_at(const std::vector<Vec3f>& points) const {
        const auto work = [](Fields& fields, const at::Tensor& part) { return fields.distance(part); };
        return download<float>(in_parts(model_, phase_, points, at_a_time_, work) * (sphere_.radius / frame_.voxel));
    }

    // The region may be far larger than the sphere, so only the bricks in both are tried.
    void seed() {
        Vec3i low{}, high{};
        for (int axis = 0; axis < 3; ++axis) {
            const auto brick_at = [&](double offset) {
                const double place = (sphere_.centre[axis] + offset - frame_.origin()[axis]) / (side * frame_.voxel);
                return static_cast<int>(std::clamp(place, 0.0, frame_.bricks[axis] - 1.0));
            };
            low[axis] = brick_at(-sphere_.radius);
            high[axis] = brick_at(sphere_.radius);
        }
        for (int z = low.z; z <= high.z; ++z) {
            std::vector<Vec3i> bricks;
            for (int y = low.y; y <= high.y; ++y) {
                for (int x = low.x; x <= high.x; ++x) bricks.push_back({x, y, z});
            }
            std::vector<Vec3f> middles(bricks.size());
            std::ranges::transform(bricks, middles.begin(), [&](const Vec3i& brick) { return middle_of(brick); });
            const std::vector<float> distances = distances_at(middles);
            for (std::size_t k = 0; k < bricks.size(); ++k) {
                if (std::abs(distances[k]) < 0.6F * side) want(bricks[k]);
            }
        }
    }

    void want(const Vec3i& brick) {
        for (int axis = 0; axis < 3; ++axis) {
            if (brick[axis] < 0 || brick[axis] >= frame_.bricks[axis]) return;
        }
        if (length(middle_of(brick)) < 1 && known_.insert({brick.x, brick.y, brick.z}).second)
            waiting_.push_back(brick);
    }

    void measure(std::span<Brick> bricks) const {
        std::vector<Vec3f> points;
        for (const Brick& brick : bricks) {
            for (int k = 0; k < SurfaceField::points_per_brick; ++k)
                points.push_back(in_sphere(point_in(brick, k).as<double>()));
        }
        const std::vector<float> distances = distances_at(points);
        for (const float* next = distances.data(); Brick& brick : bricks) {
            std::copy_n(next, brick.distance.size(), brick.distance.begin());
            next += brick.distance.size();
        }
    }

    // As seen head-on.
    void paint(std::span<Brick> bricks) const {
        std::vector<Vec3f> points;
        std::vector<Rgba*> targets;
        for (Brick& brick : bricks) {
            for (int k = 0; k < SurfaceField::points_per_brick; ++k) {
                if (std::abs(brick.distance[k]) > 2) continue;
                points.push_back(in_sphere(point_in(brick, k).as<double>()));
                targets.push_back(&brick.colour[k]);
            }
        }
        if (points.empty()) return;
        const auto work = [](Fields& fields, const at::Tensor& part) {
            const Shape shape = fields.shape(part);
            return colour_bytes(fields.colour(part, shape, fields.seen(-unit_vectors(shape.slope), {})),
                                part.new_ones({part.size(0), 1}));
        };
        const std::vector<Rgba> colours = download<Rgba>(in_parts(model_, phase_, points, at_a_time_ / 2, work));
        for (std::size_t k = 0; k < colours.size(); ++k) *targets[k] = colours[k];
    }

    // A cell with surface in it needs the bricks of all its corners.
    void follow(const Brick& brick) {
        bool touched[3][3][3] = {};
        for (int k = 0; k < SurfaceField::points_per_brick; ++k) {
            if (std::abs(brick.distance[k]) > 2.5F) continue;
            const Vec3i at = point_in(brick, k) - brick.position * side;
            const auto beyond = [](int place) { return place == 0 ? 0 : place == side - 1 ? 2 : 1; };
            touched[beyond(at.x)][beyond(at.y)][beyond(at.z)] = true;
        }
        for (int k = 0; k < 27; ++k) {
            if (touched[k % 3][k / 3 % 3][k / 9]) want(brick.position + Vec3i{k % 3 - 1, k / 3 % 3 - 1, k / 9 - 1});
        }
    }

    const Model& model_;
    Phase phase_;
    Sphere sphere_;
    LatticeFrame frame_;
    int at_a_time_;
    std::set<std::array<int, 3>> known_;
    std::vector<Vec3i> waiting_;
};

}  // namespace

SurfaceField sample_surface(const Model& model, const Phase& phase, const Region& region, const SurfaceDetail& detail) {
    return Sampler(model, phase, region, detail).sample();
}

Image draw(const Model& model, const Phase& phase, const kernels::ViewGeometry& view, int rays_at_a_time) {
    std::vector<Vec3f> directions;
    for (int y = 0; y < view.height; ++y) {
        for (int x = 0; x < view.width; ++x)
            directions.push_back(kernels::ray_through<float>(view, {x + 0.5F, y + 0.5F}).direction);
    }
    const at::Tensor origin = upload<Vec3f>({view.centre}, model.device.place());
    const auto work = [&](Fields& fields, const at::Tensor& part) {
        const std::int64_t count = part.size(0);
        const Rendering seen = render(
            fields, {origin.expand({count, 3}), part, {}, part.new_full({count, jitter_columns(model.recipe)}, 0.5)});
        const at::Tensor cover = seen.opacity.unsqueeze(1);
        return colour_bytes(seen.subject / cover.clamp_min(1e-3), cover);
    };
    Image image(view.width, view.height);
    image.pixels = download<Rgba>(in_parts(model, phase, directions, rays_at_a_time, work));
    return image;
}

}  // namespace gradina::classic

#include "core/train/checkpoint.h"

#include <array>

#include "core/train/checkpoint_file.h"

namespace gradina {
namespace {

using namespace kernels;

constexpr std::array<char, 8> signature{'G', 'R', 'A', 'D', 'I', 'N', 'A', '1'};

struct Header {
    std::array<char, 8> kind = signature;
    Course course;
    LatticeFrame frame;
    std::int64_t views = 0;
};
static_assert(sizeof(Header) == 104, "the layout is the file format");

}  // namespace

CheckpointWriter writer_of(const Checkpoint& checkpoint) {
    const TrainedModel& model = checkpoint.model;
    const Bricks& bricks = model.bricks;
    return checkpoint_writer(bytes_of(Header{signature, checkpoint.course, bricks.frame(), model.backdrops.size(0)}),
                             {bricks.stored(), bricks.solid(), bricks.values().to(at::kHalf), model.shared.clone(),
                              model.backdrops.clone()});
}

Checkpoint load_checkpoint(const std::filesystem::path& path, const Scene& scene, c10::Device device) {
    CheckpointReader file(path);
    Header header;
    file.take(&header, sizeof header);
    const Course& course = header.course;
    file.require(header.kind == signature && header.views == std::ssize(scene.views) && course.level >= 0 &&
                 course.level < level_count);
    file.require(header.frame.voxel >= pixel_footprint(scene) / 4 &&
                 course.budget.finest_voxel >= pixel_footprint(scene) / 4 && course.budget.rays > 0);
    const Vec3i size = header.frame.bricks;
    file.require(size == LatticeFrame::covering(scene.region, header.frame.voxel).bricks);
    const at::Tensor stored = file.tensor({size.z, size.y, size.x}, at::kByte) != 0;
    const at::Tensor solid = file.tensor({size.z, size.y, size.x}, at::kByte) != 0;
    const at::Tensor values =
        file.tensor({first_stored_slot + stored.count_nonzero().item<std::int64_t>(), brick_quads, 4}, at::kHalf);
    TrainedModel model{Bricks(header.frame, stored.to(device), solid.to(device)),
                       file.tensor({offset::of_view(static_cast<int>(header.views))}, at::kFloat).to(device),
                       file.tensor({header.views, Backdrops::side * Backdrops::side, 4}, at::kFloat).to(device)};
    file.require(file.finished());
    model.bricks.values().copy_(values);
    return {course, model};
}

}  // namespace gradina

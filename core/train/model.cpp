#include "core/train/model.h"

#include <algorithm>
#include <cstring>

namespace gradina {

using namespace kernels;

static_assert(SurfaceField::side == brick_side);

TrainedModel TrainedModel::copied_to(c10::Device device) const {
    TrainedModel copy{Bricks(bricks.frame(), bricks.stored().to(device), bricks.solid().to(device)),
                      copy_on(device, shared), copy_on(device, backdrops)};
    copy.bricks.values().copy_(bricks.values());
    return copy;
}

Image TrainedModel::render(const ViewGeometry& view, const LossSettings& settings, Backend& backend) const {
    const int items = whole_warps(view.width * view.height);
    const at::Tensor pixels = zeros_on(backend.device(), {items, 4});
    backend.run(
        Render{bricks.on_device(), data_of<float>(shared), view, settings.softness, settings.gloss, quads_of(pixels)},
        1, items);
    pixels.slice(1, 0, 3).div_(pixels.slice(1, 3).clamp_min(1e-3));
    Image image(view.width, view.height);
    image.pixels = download<Rgba>((pixels.slice(0, 0, view.width * view.height).clamp(0, 1) * 255 + 0.5).to(at::kByte));
    return image;
}

SurfaceField TrainedModel::surface(const ViewGeometry& view, const LossSettings& settings, Backend& backend) const {
    const at::Tensor positions = bricks.positions().slice(0, first_stored_slot);
    const int count = static_cast<int>(positions.size(0));
    const at::Tensor lit = zeros_on(backend.device(), {count, brick_points}, at::kInt);
    backend.run(LightPoints{bricks.on_device(), data_of<float>(shared), data_of<Vec3i>(positions), view, settings.gloss,
                            data_of<int>(lit)},
                count, brick_points);

    const std::vector<Vec3i> places = download<Vec3i>(positions);
    const at::Tensor colours = lit.cpu();
    const at::Tensor distances = bricks.distances().contiguous().cpu();
    SurfaceField field{bricks.frame().origin().as<float>(), bricks.frame().voxel,
                       std::vector<SurfaceField::Brick>(count)};
    for (int k = 0; k < count; ++k) {
        SurfaceField::Brick& brick = field.bricks[k];
        brick.position = places[k];
        std::copy_n(data_of<float>(distances) + std::ptrdiff_t{k} * brick_points, brick_points, brick.distance.begin());
        std::copy_n(data_of<Rgba>(colours) + std::ptrdiff_t{k} * brick_points, brick_points, brick.colour.begin());
    }
    return field;
}

}  // namespace gradina

#include "core/train/held_out.h"

#include <algorithm>

namespace gradina {

std::vector<int> held_out_views(int view_count) {
    constexpr int enough = 48;
    return view_count < enough ? std::vector<int>{} : std::vector{view_count / 3, 2 * view_count / 3};
}

std::optional<double> held_out_psnr(const PhotoSet& photos, int side,
                                    const std::function<Image(const kernels::ViewGeometry&)>& render) {
    double squared_error = 0;
    double values = 0;
    for (const int index : held_out_views(photos.count())) {
        // A camera whose pixels are every stride-th one of the photo.
        kernels::ViewGeometry view = photos.views()[index];
        const int stride = std::max(view.width, view.height) / side + 1;
        const auto per_stride = 1.0F / static_cast<float>(stride);
        const at::Tensor photo = photos.picture(index).slice(0, 0, {}, stride).slice(1, 0, {}, stride).cpu();
        view.fx *= per_stride;
        view.fy *= per_stride;
        view.cx = (view.cx - 0.5F) * per_stride + 0.5F;
        view.cy = (view.cy - 0.5F) * per_stride + 0.5F;
        view.height = static_cast<int>(photo.size(0));
        view.width = static_cast<int>(photo.size(1));

        Image image = render(view);
        const at::Tensor drawn = at::from_blob(image.pixels.data(), photo.sizes(), at::kByte);
        const at::Tensor counted = drawn.slice(2, 3).minimum(photo.slice(2, 3)) > 250;
        const at::Tensor ours = drawn.slice(2, 0, 3) * counted / 255.0;
        const at::Tensor truth = photo.slice(2, 0, 3) * counted / 255.0;
        const at::Tensor gain =
            (ours * truth).flatten(0, 1).sum(0) / ours.square().flatten(0, 1).sum(0).clamp_min(1e-6);
        squared_error += (ours * gain - truth).square().sum().item<double>();
        values += 3 * counted.sum().item<double>();
    }
    if (values == 0) return std::nullopt;
    return -10 * std::log10(std::max(squared_error / values, 1e-10));
}

}  // namespace gradina

#include "core/train/photo_set.h"

#include <ATen/ops/_upsample_bicubic2d_aa.h>

#include <algorithm>

namespace gradina {
namespace {

Pinhole shrunk(const Pinhole& lens, double factor) {
    constexpr int least_side = 16;
    if (factor > 0.85) return lens;  // too little gain to be worth blurring it
    const auto side = [&](int full) { return std::max(least_side, static_cast<int>(std::lround(full * factor))); };
    return lens.resized(side(lens.width), side(lens.height));
}

// Only on the CPU can LibTorch resize bytes as they are.
at::Tensor resized(const Image& image, int width, int height, c10::Device device) {
    at::Tensor whole = at::from_blob(const_cast<Rgba*>(image.pixels.data()), {image.height, image.width, 4}, at::kByte);
    if (width == image.width && height == image.height) return whole;
    const at::Tensor planes = whole.to(device).unsqueeze(0).permute({0, 3, 1, 2});
    const auto shrink = [&](const at::Tensor& from) {
        return at::_upsample_bicubic2d_aa(from, {height, width}, false)[0].permute({1, 2, 0});
    };
    return device.is_cpu() ? shrink(planes) : shrink(planes.to(at::kFloat)).round_().clamp_(0, 255);
}

// Highlights are near white, and brighter than anything wide, such as a white wall. Clipped pixels are as treacherous.
float glare_in(const at::Tensor& greys) {
    const auto bright = std::get<0>(greys.kthvalue(greys.numel() * 39 / 40 + 1)).item<float>();
    return std::clamp(bright + 0.05F, 0.85F, 0.985F);
}

}  // namespace

PhotoSet::PhotoSet(const Scene& scene, const std::vector<int>& views, const LatticeFrame& frame,
                   double pixels_per_voxel, c10::Device device) {
    const std::vector<double> reaches = view_reaches(scene);
    for (const int index : views) {
        Camera camera = in_region_frame(scene.views[index].camera, scene.region);
        camera.lens = shrunk(camera.lens, pixels_per_voxel * reaches[index] / (camera.lens.fx * frame.voxel));
        views_.push_back(view_geometry(camera, reaches[index], frame, scene.kind));
    }
    colours_ = zeros_on(device, {count(), most_blocks(1), 4}, at::kByte);
    greys_ = zeros_on(device, {count(), most_blocks(1)});
    const at::Tensor grey_from_bytes = upload<float>({0.3F, 0.5F, 0.2F, 0}, device).flatten() / 255;
    for (int k = 0; k < count(); ++k) {
        const at::Tensor bytes =
            picture(k)
                .copy_(resized(*scene.views[views[k]].image, views_[k].width, views_[k].height, device))
                .view({-1, 4});
        greys_[k].narrow(0, 0, bytes.size(0)).copy_(bytes.to(at::kFloat).mv(grey_from_bytes));
        views_[k].glare = glare_in(greys_[k].slice(0, 0, bytes.size(0), 37));
    }
    device_views_ = upload(views_, device);
}

kernels::Photos PhotoSet::on_device() const {
    return {data_of<kernels::ViewGeometry>(device_views_), data_of<int>(colours_), data_of<float>(greys_),
            colours_.size(1)};
}

int PhotoSet::most_blocks(int side) const {
    int most = 0;
    for (const kernels::ViewGeometry& view : views_) most = std::max(most, kernels::Blocks(view, side).count());
    return whole_warps(most);
}

at::Tensor PhotoSet::picture(int view) const {
    const kernels::ViewGeometry& geometry = views_[view];
    return colours_[view].narrow(0, 0, geometry.width * geometry.height).view({geometry.height, geometry.width, 4});
}

}  // namespace gradina

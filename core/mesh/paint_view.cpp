#include "core/mesh/paint_view.h"

namespace gradina {
namespace {

constexpr float nothing = 1e30F;    // the depth where a ray meets no surface
constexpr int least_clearance = 2;  // in cells
constexpr int full_clearance = 5;
constexpr float silhouette_slope = 8;  // depth per width, between neighbouring cells

int cell_size_for(const Image& image, int rays) {
    return std::max(2, static_cast<int>(std::lround(std::sqrt(static_cast<double>(image.pixels.size()) / rays))));
}

}  // namespace

PaintView::PaintView(const View& view, const Region& region, const Tracer& surface, int rays)
    : image_(view.image.get()),
      focal_(static_cast<float>(view.camera.lens.fx)),
      cell_size_(cell_size_for(*view.image, rays)),
      columns_(view.image->width / cell_size_),
      rows_(view.image->height / cell_size_) {
    const Camera camera = in_region_frame(view.camera, region);
    const Pinhole& lens = camera.lens;
    const Mat3d& rotation = camera.camera_from_world.rotation;
    eye_ = camera.centre().as<float>();
    pixel_from_ray_ = (Mat3d{{lens.fx, 0, lens.cx}, {0, lens.fy, lens.cy}, {0, 0, 1}} * rotation).as<float>();

    for (int index = 0; index < columns_ * rows_; ++index) {
        const int column = index % columns_, row = index / columns_;
        const double x = (column + 0.5) * cell_size_, y = (row + 0.5) * cell_size_;
        const bool masked = image_->at(static_cast<int>(x), static_cast<int>(y)).a != 255;
        const auto hit =
            masked ? std::nullopt : surface.first_hit(eye_, (lens.ray(x, y) * rotation).as<float>(), nothing);
        cells_.push_back({hit ? hit->distance : nothing});
    }
    measure_clearance();
}

// Calls `body(cell, neighbour)` for the four neighbours of each cell that is not at the edge of the picture.
template <class Body>
void PaintView::for_each_pair(const Body& body) {
    for (int row = 1; row + 1 < rows_; ++row) {
        for (int index = row * columns_ + 1; index + 1 < (row + 1) * columns_; ++index) {
            for (const int step : {-1, -columns_, 1, columns_}) body(cells_[index], cells_[index + step]);
        }
    }
}

void PaintView::measure_clearance() {
    const float tolerance = silhouette_slope * cell_size_ / focal_;
    for_each_pair([](Cell& cell, const Cell& /*next*/) { cell.clearance = cell.depth < nothing ? full_clearance : 0; });
    for_each_pair([&](Cell& cell, const Cell& next) {
        if (std::abs(next.depth - cell.depth) > tolerance * cell.depth) cell.clearance = 0;
    });
    for (int round = 1; round < full_clearance; ++round) {
        for_each_pair(
            [](Cell& cell, const Cell& next) { cell.clearance = std::min<int>(cell.clearance, next.clearance + 1); });
    }
    for (Cell& cell : cells_) cell.bulk = cell.clearance == full_clearance ? full_clearance + 3 : 0;
    for (int round = 0; round < full_clearance + 2; ++round) {
        for_each_pair([&](Cell& cell, const Cell& next) {
            if (next.bulk > cell.bulk && next.depth < cell.depth * (1 + tolerance)) cell.bulk = next.bulk - 1;
        });
    }
}

float PaintView::quality(const Vec3f& point, const Vec3f& normal) const {
    const Vec3f to_eye = eye_ - point;
    const float facing = dot(normal, to_eye);
    if (facing <= 0) return 0;
    const Vec3f pixel = project(point);
    const bool framed = pixel.x >= 0 && pixel.y >= 0 && pixel.x < columns_ * cell_size_ && pixel.y < rows_ * cell_size_;
    const float cosine = facing / length(to_eye);
    if (!framed || pixel.z <= 0 || cosine < 0.15F) return 0;

    const int x = static_cast<int>(pixel.x), y = static_cast<int>(pixel.y);
    const Cell& cell = cells_[y / cell_size_ * columns_ + x / cell_size_];
    const float density = focal_ / pixel.z;
    if ((pixel.z - cell.depth) * density * cosine > 1.5F * cell_size_) return 0;
    if (cell.clearance == 0 && image_->at(x, y).a != 255) return 0;

    // A thin part is near a silhouette in every view, but the side that faces the camera is safe.
    const float clear = std::max(cell.clearance - least_clearance, 0) / float{full_clearance - least_clearance};
    const float trust = clear * clear + (cell.bulk == 0 ? 0.03F * std::max(cosine - 0.5F, 0.0F) : 0);
    return density * density * cosine * cosine * trust * (sharpness * sharpness) * (sharpness * sharpness);
}

Vec3f PaintView::bilinear(float x, float y) const {
    const float u = std::clamp(x - 0.5F, 0.0F, image_->width - 1.01F),
                v = std::clamp(y - 0.5F, 0.0F, image_->height - 1.01F);
    const int column = static_cast<int>(u), row = static_cast<int>(v);
    const float right = u - column, down = v - row;
    const auto along = [&](const Rgba* pair) { return as_vector(pair[0]) * (1 - right) + as_vector(pair[1]) * right; };
    return along(&image_->at(column, row)) * (1 - down) + along(&image_->at(column, row + 1)) * down;
}

float PaintView::contrast(const Vec3f& point) const {
    const Vec3f p = project(point);
    const Vec3f around =
        bilinear(p.x - 1, p.y) + bilinear(p.x + 1, p.y) + bilinear(p.x, p.y - 1) + bilinear(p.x, p.y + 1);
    return length(scale(around - bilinear(p.x, p.y) * 4.0F, gain));
}

}  // namespace gradina

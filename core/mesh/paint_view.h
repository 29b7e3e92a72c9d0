// A view, made ready for taking colour from.
#pragma once

#include <span>

#include "core/mesh/tracer.h"
#include "core/scene/scene.h"

namespace gradina {

// Points and normals are in the region's frame. The view must outlive it.
class PaintView {
public:
    // Casts about `rays` rays to learn what the view sees of the surface.
    PaintView(const View& view, const Region& region, const Tracer& surface, int rays);

    // How well the photo shows a point of the surface: 0 if it is hidden, masked or seen edge-on, and little near a
    // silhouette, where a small error of shape would bring in the backdrop. Comparable between photos.
    [[nodiscard]] float quality(const Vec3f& point, const Vec3f& normal) const;

    // From 0 to 255, evened out.
    [[nodiscard]] Vec3f colour(const Vec3f& point) const {
        const Vec3f pixel = project(point);
        return scale(bilinear(pixel.x, pixel.y), gain);
    }

    // How much the colour changes from the point's pixel to those beside it.
    [[nodiscard]] float contrast(const Vec3f& point) const;

    Vec3f gain{1, 1, 1};  // undoes the photo's exposure and white balance
    float sharpness = 1;  // relative to other photos of the same places

private:
    [[nodiscard]] Vec3f project(const Vec3f& point) const {
        const Vec3f p = pixel_from_ray_ * (point - eye_);
        return {p.x / p.z, p.y / p.z, p.z};
    }
    [[nodiscard]] Vec3f bilinear(float x, float y) const;
    void measure_clearance();
    template <class Body>
    void for_each_pair(const Body& body);

    struct Cell {
        float depth;
        std::uint8_t clearance = 0;  // in cells, from the nearest silhouette, mask or edge of the picture
        std::uint8_t bulk = 0;  // 0 unless the cell is in or beside a part that is thick enough to have clear cells
    };

    const Image* image_;
    Vec3f eye_;
    Mat3f pixel_from_ray_;
    float focal_;
    int cell_size_;  // in pixels
    int columns_, rows_;
    std::vector<Cell> cells_;
};

// Sets each photo's gain and sharpness, by comparing them at points of the mesh that several show.
void even_out(std::span<PaintView> photos, const Mesh& mesh);

}  // namespace gradina

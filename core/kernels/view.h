// Cameras and photos as kernels see them: in the lattice's frame and units, at the current level's picture size.
#pragma once

#include "core/kernels/lattice.h"
#include "core/kernels/parameters.h"
#include "core/scene/image.h"

namespace gradina::kernels {

struct ViewGeometry {
    Mat3f camera_from_lattice;
    Mat3f light_from_lattice;  // into the frame in which the lighting stands still
    Vec3f centre;
    float reach;  // the typical distance to the subject
    float fx, fy, cx, cy;
    int width, height;
    float glare = 1;  // greys above this are taken for highlights
};

struct Photos {
    const ViewGeometry* views;
    const int* colours;  // RGBA bytes
    const float* greys;  // from 0 to 1
    std::ptrdiff_t pixels_per_view;
};

template <class F>
struct Ray {
    Vec3<F> origin;
    Vec3<F> direction;  // of unit length

    [[nodiscard]] GRADINA_INLINE Vec3<F> at(F distance) const { return origin + direction * distance; }
};

// A position in a picture. The first pixel's centre is (0.5, 0.5).
template <class F>
struct Pixel {
    F u, v;
};

// The square blocks that a picture is cut into, row by row.
struct Blocks {
    int side, columns, rows;

    GRADINA_INLINE Blocks(const ViewGeometry& view, int block_side)
        : side(block_side), columns((view.width + side - 1) / side), rows((view.height + side - 1) / side) {}

    [[nodiscard]] GRADINA_INLINE int count() const { return columns * rows; }

    template <class F>
    [[nodiscard]] GRADINA_INLINE Pixel<F> centre(Int<F> block) const {
        const F row = to_real<F>(to_int((to_real<F>(block) + 0.5F) / static_cast<float>(columns)));
        const F column = to_real<F>(block) - row * static_cast<float>(columns);
        return {(column + 0.5F) * static_cast<float>(side), (row + 0.5F) * static_cast<float>(side)};
    }

    // The nearest block, for a position outside the picture.
    template <class F>
    [[nodiscard]] GRADINA_INLINE Int<F> holding(const Pixel<F>& pixel) const {
        const float per_pixel = 1.0F / static_cast<float>(side);
        return to_int(clamp(pixel.v * per_pixel, 0.0F, static_cast<float>(rows - 1))) * columns +
               to_int(clamp(pixel.u * per_pixel, 0.0F, static_cast<float>(columns - 1)));
    }
};

// The point at depth 1, in the camera's frame.
template <class F>
GRADINA_INLINE Vec3<F> unproject(const ViewGeometry& view, const Pixel<F>& pixel) {
    return {(pixel.u - view.cx) * (1 / view.fx), (pixel.v - view.cy) * (1 / view.fy), 1.0F};
}

template <class F>
GRADINA_INLINE Pixel<F> project(const ViewGeometry& view, const Vec3<F>& in_camera) {
    const F per_depth = 1.0F / max(in_camera.z, 1e-6F);
    return {in_camera.x * per_depth * view.fx + view.cx, in_camera.y * per_depth * view.fy + view.cy};
}

template <class F>
GRADINA_INLINE Mask<F> frames(const ViewGeometry& view, const Pixel<F>& pixel, float margin = 0) {
    return both(pixel.u >= margin, pixel.v >= margin, pixel.u < static_cast<float>(view.width) - margin,
                pixel.v < static_cast<float>(view.height) - margin);
}

template <class F>
GRADINA_INLINE Vec3<F> to_camera(const ViewGeometry& view, const Vec3<F>& position) {
    return view.camera_from_lattice.as<F>() * (position - view.centre.as<F>());
}

template <class F>
GRADINA_INLINE Ray<F> ray_through(const ViewGeometry& view, const Pixel<F>& pixel) {
    return {view.centre.as<F>(), normalized(unproject(view, pixel)) * view.camera_from_lattice.as<F>()};
}

// The ray after the small correction of the camera that training has learnt.
template <class F>
GRADINA_INLINE Ray<F> refined(const Ray<F>& ray, const ViewGeometry& view, const Real<F>* of_view) {
    return {ray.origin + three_from<F>(of_view + offset::shift) * F(view.reach),
            ray.direction + cross(three_from<F>(of_view + offset::turn), ray.direction)};
}

// The distances between which a ray is inside the lattice. It misses if `from` is not below `to`.
template <class F>
struct Stretch {
    F from, to;
};

template <class F>
GRADINA_INLINE Vec3<F> reciprocal(const Vec3<F>& a) {
    const F tiny = 1e-9F;
    return {1.0F / select(abs(a.x) < tiny, tiny, a.x), 1.0F / select(abs(a.y) < tiny, tiny, a.y),
            1.0F / select(abs(a.z) < tiny, tiny, a.z)};
}

template <class F>
GRADINA_INLINE Stretch<F> inside_box(const Ray<F>& ray, const Vec3f& extent) {
    const Vec3<F> per_direction = reciprocal(ray.direction);
    const Vec3<F> a = scale(-ray.origin, per_direction);
    const Vec3<F> b = scale(extent.as<F>() - ray.origin, per_direction);
    return {max(max(min(a.x, b.x), min(a.y, b.y)), max(min(a.z, b.z), 0.0F)),
            min(min(max(a.x, b.x), max(a.y, b.y)), max(a.z, b.z))};
}

template <class F>
struct PhotoColour {
    Vec3<F> colour;    // from 0 to 1
    Mask<F> shown;     // the colour may be used
    Mask<F> backdrop;  // the ray is known to miss the subject
};

template <class F>
GRADINA_INLINE PhotoColour<F> photo_colour(const Photos& photos, int view, const Pixel<F>& pixel) {
    const ViewGeometry& geometry = photos.views[view];
    const Int<F> bytes = gather(photos.colours + view * photos.pixels_per_view, Blocks(geometry, 1).holding(pixel));
    const Int<F> alpha = (bytes >> 24) & 255;
    const Mask<F> framed = frames(geometry, pixel);
    constexpr float per_byte = 1.0F / 255;
    return {
        Vec3<F>{to_real<F>(bytes & 255), to_real<F>((bytes >> 8) & 255), to_real<F>((bytes >> 16) & 255)} * F(per_byte),
        both(framed, alpha > 250), both(framed, abs(alpha - backdrop_alpha) < 8, (bytes & 0xE0E0E0) == 0)};
}

// Where four texels of a picture are blended. (0, 0) is the first texel's centre.
template <class F>
struct Square {
    Int<F> first;
    F right, down;

    GRADINA_INLINE Square(F x, F y, int width, int height) {
        const F inside_x = clamp(x, 0.0F, static_cast<float>(width - 1) - 0x1p-8F);
        const F inside_y = clamp(y, 0.0F, static_cast<float>(height - 1) - 0x1p-8F);
        first = to_int(inside_y) * width + to_int(inside_x);
        right = inside_x - to_real<F>(to_int(inside_x));
        down = inside_y - to_real<F>(to_int(inside_y));
    }

    template <class T>
    [[nodiscard]] GRADINA_INLINE T blend(const T& a, const T& b, const T& c, const T& d) const {
        return mix(mix(a, b, right), mix(c, d, right), down);
    }
};

}  // namespace gradina::kernels

#include "core/mesh/texels.h"

#include <utility>

#include "core/mesh/plane.h"
#include "core/mesh/topology.h"

namespace gradina {
namespace {

constexpr std::uint32_t padding = no_index - 1;

// A face in the picture, with the pixels' centres at whole numbers.
struct Triangle {
    std::array<Point2, 3> corners;

    Triangle(const Mesh& mesh, const Face& face, double size) {
        for (int k = 0; k < 3; ++k)
            corners[k] = {mesh.uvs[face[k]].u * size - 0.5, (1.0 - mesh.uvs[face[k]].v) * size - 0.5};
    }

    [[nodiscard]] Vec3d weights(const Point2& p) const {
        const auto& [a, b, c] = corners;
        return Vec3d{turn(b, c, p), turn(c, a, p), turn(a, b, p)} / turn(a, b, c);
    }

    // The squared distance to the triangle, and the weights of its nearest point.
    [[nodiscard]] std::pair<double, Vec3d> nearest(const Point2& p) const {
        if (const Vec3d w = weights(p); w.x >= 0 && w.y >= 0 && w.z >= 0 && w.x + w.y + w.z < 2) return {0, w};
        std::pair<double, Vec3d> best{INFINITY, {}};
        for (int k = 0; k < 3; ++k) {
            const Point2 side = corners[(k + 1) % 3] - corners[k], to = p - corners[k];
            const double t =
                std::clamp((side.x * to.x + side.y * to.y) / (side.x * side.x + side.y * side.y + 1e-20), 0.0, 1.0);
            const Point2 gap = to - side * t;
            if (gap.x * gap.x + gap.y * gap.y >= best.first) continue;
            best = {gap.x * gap.x + gap.y * gap.y, {}};
            best.second[k] = 1 - t;
            best.second[(k + 1) % 3] = t;
        }
        return best;
    }
};

}  // namespace

Texels::Texels(const Mesh& mesh, int size)
    : mesh_(mesh), size_(size), owners_(static_cast<std::size_t>(size) * size, no_index) {
    for (const double margin : {0.0, 1.0}) {
        for (std::uint32_t face = 0; face < mesh.faces.size(); ++face) claim(face, margin);
    }
}

void Texels::claim(std::uint32_t face, double margin) {
    const Triangle triangle(mesh_, mesh_.faces[face], size_);
    const auto& [a, b, c] = triangle.corners;
    const auto span_of = [&](const std::pair<double, double>& range) {
        return std::pair(std::max(static_cast<int>(std::ceil(range.first - margin)), 0),
                         std::min(static_cast<int>(range.second + margin), size_ - 1));
    };
    const auto [left, right] = span_of(std::minmax({a.x, b.x, c.x}));
    const auto [top, bottom] = span_of(std::minmax({a.y, b.y, c.y}));
    const auto covers = [&](const Point2& p) {
        if (margin > 0) return triangle.nearest(p).first < margin * margin;
        const auto [least, most] = std::minmax({turn(a, b, p), turn(b, c, p), turn(c, a, p)});
        return least >= 0 || most <= 0;
    };
    for (int y = top; y <= bottom; ++y) {
        for (int x = left; x <= right; ++x) {
            std::uint32_t& owner = owners_[y * size_ + x];
            if (owner == no_index && covers({1.0 * x, 1.0 * y})) owner = face;
        }
    }
}

const Face* Texels::face(std::uint32_t pixel) const {
    return owners_[pixel] == no_index ? nullptr : &mesh_.faces[owners_[pixel]];
}

Vec3f Texels::weights(std::uint32_t pixel) const {
    const std::uint32_t column = pixel % size_, row = pixel / size_;
    return Triangle(mesh_, *face(pixel), size_).nearest({1.0 * column, 1.0 * row}).second.as<float>();
}

void Texels::disown(std::uint32_t pixel) { owners_[pixel] = no_index; }

void Texels::pad(std::span<Image* const> images) && {
    std::vector<std::uint32_t> front;
    const auto spread_from = [&](std::uint32_t pixel) {
        const auto reach = [&](bool exists, std::uint32_t next) {
            if (!exists || owners_[next] != no_index) return;
            owners_[next] = padding;
            for (Image* image : images) image->pixels[next] = image->pixels[pixel];
            front.push_back(next);
        };
        const int x = static_cast<int>(pixel % size_), y = static_cast<int>(pixel / size_);
        reach(x > 0, pixel - 1);
        reach(x + 1 < size_, pixel + 1);
        reach(y > 0, pixel - size_);
        reach(y + 1 < size_, pixel + size_);
    };
    for (std::uint32_t pixel = 0; pixel < owners_.size(); ++pixel) {
        if (owners_[pixel] < padding) spread_from(pixel);
    }
    while (!front.empty()) std::ranges::for_each(std::exchange(front, {}), spread_from);
}

}  // namespace gradina

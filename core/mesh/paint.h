// The colour of any point of the full surface, mixed from the photos that show it best.
#pragma once

#include "core/base/progress.h"
#include "core/mesh/paint_view.h"

namespace gradina {

// The mix is chosen at each vertex and varies smoothly between them, so there are no seams, whatever the UVs. The
// scene's views must outlive it.
class Paint {
public:
    // `tracer` is the mesh's.
    Paint(const Mesh& mesh, const Tracer& tracer, const Scene& scene, const Progress& progress);

    // Where no photo shows the surface, these are spread in from where one does.
    [[nodiscard]] const std::vector<Rgba>& vertex_colours() const { return colours_; }

    // At `point`, which is the face's corners mixed by `weights`.
    [[nodiscard]] Rgba colour(const Face& face, const Vec3f& weights, const Vec3f& point) const;

private:
    struct Share {
        std::uint16_t photo = 0;
        std::uint16_t weight = 0;  // those of a vertex add up to `whole`, or to 0
    };
    static constexpr int shares_per_vertex = 5;
    static constexpr float whole = 60'000;

    void choose_photos(std::uint32_t vertex, const Vec3f& point, const Vec3f& normal);
    void spread_into_unseen(const Mesh& mesh);

    std::vector<PaintView> photos_;
    std::vector<std::array<Share, shares_per_vertex>> shares_;
    std::vector<Rgba> colours_;
};

}  // namespace gradina

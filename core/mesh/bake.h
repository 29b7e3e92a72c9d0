// Carries the full surface's colour, detail and occlusion over to a lighter mesh.
#pragma once

#include "core/mesh/asset.h"
#include "core/mesh/paint.h"

namespace gradina {

// The full surface, with all that is worked out once for every mesh that is baked from it. The scene must outlive it.
class Baker {
public:
    // `full` needs normals, and takes its vertex colours from the photos. Only `with_maps` can it `bake`.
    Baker(Mesh full, const Scene& scene, bool with_maps, const Progress& progress);

    [[nodiscard]] const Mesh& full() const { return full_; }

    // `mesh` needs normals and UVs from 0 to 1, and must lie within a twentieth of the subject's size of the full
    // surface. It gets tangents, and vertex colours if it has none.
    [[nodiscard]] Model bake(Mesh mesh, int texture_size, const Progress& progress) const;

private:
    [[nodiscard]] std::optional<Hit> surface_at(const Vec3f& point, const Vec3f& normal) const;

    Mesh full_;
    float size_;
    Tracer tracer_;
    Paint paint_;
    std::vector<float> light_;
};

}  // namespace gradina

// Rays against a mesh, by Embree.
#pragma once

#include <memory>
#include <optional>

#include "core/mesh/mesh.h"

struct RTCDeviceTy;
struct RTCSceneTy;

namespace gradina {

struct Hit {
    std::uint32_t face = 0;
    Vec3f weights{};     // of the face's corners
    float distance = 0;  // in lengths of the ray's direction
    bool front = false;  // whether the ray met the face from outside
};

// Holds a copy of the mesh. Any number of threads may cast rays at once.
class Tracer {
public:
    explicit Tracer(const Mesh& mesh);

    // Both look no further than `origin + reach * direction`.
    [[nodiscard]] std::optional<Hit> first_hit(const Vec3f& origin, const Vec3f& direction, float reach) const;
    [[nodiscard]] bool blocked(const Vec3f& origin, const Vec3f& direction, float reach) const;

private:
    std::unique_ptr<RTCDeviceTy, void (*)(RTCDeviceTy*)> device_;  // must outlive the scene
    std::unique_ptr<RTCSceneTy, void (*)(RTCSceneTy*)> scene_;
};

// The values at a face's corners, mixed by weight.
template <class T>
T blend(const std::vector<T>& values, const Face& face, const Vec3f& weights) {
    return values[face[0]] * weights.x + values[face[1]] * weights.y + values[face[2]] * weights.z;
}

}  // namespace gradina

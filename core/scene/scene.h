// A solved capture: all that training and export need. "World" is the frame of the solve, or of the given cameras.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/scene/camera.h"
#include "core/scene/image.h"

namespace gradina {

enum class SceneKind { object, indoor, outdoor, turntable };

// A room or a site, rather than a subject that stands on something.
constexpr bool is_a_place(SceneKind kind) { return kind == SceneKind::indoor || kind == SceneKind::outdoor; }

// A photo with its lens distortion taken out.
struct View {
    std::string name;  // the photo's file name; a video frame's ends in its zero-based index, as in "000042.jpg"
    Camera camera;
    std::shared_ptr<const Image> image;  // so that a scene is cheap to copy
};

// The box in which surface is reconstructed. Its frame has the origin at the box's centre, z up, and world units.
// Meshes are kept in that frame, where floats are precise even if world coordinates are in the millions.
struct Region {
    Rigid region_from_world;
    Vec3d half_size{1, 1, 1};
    std::optional<double> ground;  // z of the plane that the subject stands on, a little above the box's floor

    friend bool operator==(const Region&, const Region&) = default;
};

// A feature that the solve triangulated.
struct TiePoint {
    Vec3d position;  // world
    Rgba colour;
};

// In the world frame.
struct Sphere {
    Vec3d centre{};
    double radius = 1;

    friend bool operator==(const Sphere&, const Sphere&) = default;
};

struct Scene {
    SceneKind kind = SceneKind::object;
    std::vector<View> views;
    std::vector<TiePoint> points;
    Region region;
    std::optional<Sphere> sphere;  // the bounds that a data set gives, for the classic methods
};

// The camera with the region's frame as its world.
inline Camera in_region_frame(const Camera& camera, const Region& region) {
    return {camera.lens, camera.camera_from_world * inverse(region.region_from_world)};
}

}  // namespace gradina

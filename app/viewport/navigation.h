// The viewport's eye: a turntable orbit about a point, level with the region's ground.
#pragma once

#include "core/scene/scene.h"

namespace gradina {

struct Navigation {
    static constexpr double focal_over_height = 1.5;

    Vec3d pivot{};  // world
    double distance = 1;
    double yaw = 0;      // of the eye about the region's z, from its x axis, in radians
    double pitch = 0.4;  // of the eye above the pivot

    [[nodiscard]] Rigid camera_from_world(const Region& region) const;

    // Movements are in heights of the viewport, with y down.
    void orbit(double dx, double dy);
    void pan(const Region& region, double dx, double dy);
    void zoom(const Region& region, double notches);

    // Turns about the eye.
    void look(const Region& region, double dx, double dy);

    // Moves eye and pivot alike, by a step in the camera's axes.
    void move(const Region& region, const Vec3d& step);

    // Backs off until a sphere fills the view.
    void frame(const Vec3d& centre, double radius);

    // Backs off until a box in the region's frame fills a view that is `aspect` times as wide as it is high.
    void frame_box(const Region& region, const Vec3d& centre, const Vec3d& half_size, double aspect);

    // Puts the eye there, facing the target, which becomes the pivot.
    void place(const Region& region, const Vec3d& eye, const Vec3d& target);
};

}  // namespace gradina

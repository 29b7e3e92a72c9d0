// Geometry in two dimensions.
#pragma once

#include "core/math/vec.h"

namespace gradina {

struct Point2 {
    double x = 0, y = 0;

    friend Point2 operator+(const Point2& a, const Point2& b) { return {a.x + b.x, a.y + b.y}; }
    friend Point2 operator-(const Point2& a, const Point2& b) { return {a.x - b.x, a.y - b.y}; }
    friend Point2 operator*(const Point2& a, double s) { return {a.x * s, a.y * s}; }
};

// Twice the triangle's area, positive if it runs anticlockwise.
inline double turn(const Point2& a, const Point2& b, const Point2& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

// A rotation whose z row is the unit vector `normal`, and which turns no more than it must unless that points down.
inline Mat3d frame_about(const Vec3d& normal) {
    if (normal.z < -0.5) {
        const Mat3d opposite = frame_about(-normal);
        return {opposite.x, -opposite.y, normal};
    }
    const Vec3d x = Vec3d{1, 0, 0} - (normal + Vec3d{0, 0, 1}) * (normal.x / (1 + normal.z));
    return {x, cross(normal, x), normal};
}

// Where a point falls on the frame's xy plane.
inline Point2 flatten(const Mat3d& frame, const Vec3f& point) {
    return {dot(frame.x, point.as<double>()), dot(frame.y, point.as<double>())};
}

}  // namespace gradina

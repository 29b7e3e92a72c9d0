// Geometry in two dimensions.
#pragma once

#include "core/math/frame_about.h"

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

// Where a point falls on the frame's xy plane.
inline Point2 flatten(const Mat3d& frame, const Vec3f& point) {
    return {dot(frame.x, point.as<double>()), dot(frame.y, point.as<double>())};
}

}  // namespace gradina

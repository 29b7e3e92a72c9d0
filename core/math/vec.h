// Three-vectors and 3x3 matrices over any number type: float, double, or a pack of SIMD lanes.
#pragma once

#include <cmath>
#include <type_traits>

#include "core/math/portable.h"

namespace gradina {

template <class T>
struct Vec3 {
    T x, y, z;

    GRADINA_INLINE constexpr T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
    GRADINA_INLINE constexpr const T& operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

    template <class U>
    [[nodiscard]] GRADINA_INLINE constexpr Vec3<U> as() const {
        return {static_cast<U>(x), static_cast<U>(y), static_cast<U>(z)};
    }

    GRADINA_INLINE friend Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    GRADINA_INLINE friend Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    GRADINA_INLINE friend Vec3 operator-(const Vec3& a) { return {-a.x, -a.y, -a.z}; }
    GRADINA_INLINE friend Vec3 operator*(const Vec3& a, const T& s) { return {a.x * s, a.y * s, a.z * s}; }
    GRADINA_INLINE friend Vec3 operator*(const T& s, const Vec3& a) { return a * s; }
    GRADINA_INLINE friend Vec3 operator/(const Vec3& a, const T& s) { return {a.x / s, a.y / s, a.z / s}; }
    GRADINA_INLINE Vec3& operator+=(const Vec3& b) { return *this = *this + b; }
    GRADINA_INLINE Vec3& operator-=(const Vec3& b) { return *this = *this - b; }
    friend bool operator==(const Vec3&, const Vec3&) = default;
};

using Vec3i = Vec3<int>;
using Vec3f = Vec3<float>;
using Vec3d = Vec3<double>;

template <class T>
GRADINA_INLINE T dot(const Vec3<T>& a, const Vec3<T>& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
GRADINA_INLINE Vec3<T> cross(const Vec3<T>& a, const Vec3<T>& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// The product element by element.
template <class T>
GRADINA_INLINE Vec3<T> scale(const Vec3<T>& a, const Vec3<T>& b) {
    return {a.x * b.x, a.y * b.y, a.z * b.z};
}

template <class T>
GRADINA_INLINE T length(const Vec3<T>& a) {
    using std::sqrt;
    return sqrt(dot(a, a));
}

template <class T>
GRADINA_INLINE Vec3<T> normalized(const Vec3<T>& a) {
    return a * (T(1) / length(a));
}

// Stored as rows. The rows of `target_from_source` are the target's axes as seen in the source frame.
template <class T>
struct Mat3 {
    Vec3<T> x, y, z;

    GRADINA_INLINE static constexpr Mat3 identity() { return {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}; }

    GRADINA_INLINE constexpr Vec3<T>& operator[](int row) { return row == 0 ? x : row == 1 ? y : z; }
    GRADINA_INLINE constexpr const Vec3<T>& operator[](int row) const { return row == 0 ? x : row == 1 ? y : z; }

    template <class U>
    [[nodiscard]] GRADINA_INLINE constexpr Mat3<U> as() const {
        return {x.template as<U>(), y.template as<U>(), z.template as<U>()};
    }

    GRADINA_INLINE friend Vec3<T> operator*(const Mat3& m, const Vec3<T>& v) {
        return {dot(m.x, v), dot(m.y, v), dot(m.z, v)};
    }
    // A row vector times the matrix, which for a rotation undoes it.
    GRADINA_INLINE friend Vec3<T> operator*(const Vec3<T>& v, const Mat3& m) {
        return m.x * v.x + m.y * v.y + m.z * v.z;
    }
    GRADINA_INLINE friend Mat3 operator*(const Mat3& a, const Mat3& b) { return {a.x * b, a.y * b, a.z * b}; }
    friend bool operator==(const Mat3&, const Mat3&) = default;
};

using Mat3f = Mat3<float>;
using Mat3d = Mat3<double>;

template <class T>
GRADINA_INLINE Mat3<T> transposed(const Mat3<T>& m) {
    return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

}  // namespace gradina

// Repeatable solid noise, for procedural shapes and textures.
#pragma once

#include <cstdint>

#include "core/math/vec.h"

namespace gradina::synthetic {

// Three independent numbers from 0 to 1.
inline Vec3f random_at(const Vec3i& cell) {
    const Vec3<std::uint32_t> c = cell.as<std::uint32_t>();
    std::uint32_t bits = (c.x * 0x8da6b343U) ^ (c.y * 0xd8163841U) ^ (c.z * 0xcb1ab31fU);
    bits = (bits ^ (bits >> 16)) * 0x7feb352dU;
    bits = (bits ^ (bits >> 15)) * 0x846ca68bU;
    bits ^= bits >> 16;
    return Vec3<std::uint32_t>{bits & 1023, (bits >> 10) & 1023, (bits >> 20) & 1023}.as<float>() * (1 / 1023.0F);
}

inline Vec3f mix(const Vec3f& a, const Vec3f& b, float share) { return a + (b - a) * share; }

// Rises smoothly from 0 at `from` to 1 at `to`, which may be the smaller.
float ramp(float from, float to, float value);

// Three smooth channels from -1 to 1, with features about a unit wide.
Vec3f noise(const Vec3f& point);

// Octaves of noise, each about twice as fine as the last and `gain` times as strong.
Vec3f fractal(Vec3f point, int octaves, float gain = 0.6F);

// Of points scattered one to a unit cell, the one nearest to a place.
struct Speck {
    float distance = 0;
    float margin = 0;  // how much further off the next one is
    Vec3f random{};
};
Speck nearest_speck(const Vec3f& point);

}  // namespace gradina::synthetic

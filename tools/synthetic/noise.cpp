#include "tools/synthetic/noise.h"

#include <algorithm>

namespace gradina::synthetic {
namespace {

Vec3i cell_of(const Vec3f& point) {
    const auto down = [](float value) { return static_cast<int>(value) - static_cast<int>(value < 0); };
    return {down(point.x), down(point.y), down(point.z)};
}

}  // namespace

float ramp(float from, float to, float value) {
    const float t = std::clamp((value - from) / (to - from), 0.0F, 1.0F);
    return t * t * (3 - 2 * t);
}

Vec3f noise(const Vec3f& point) {
    const Vec3i cell = cell_of(point);
    const Vec3f within = point - cell.as<float>();
    const Vec3f t{ramp(0, 1, within.x), ramp(0, 1, within.y), ramp(0, 1, within.z)};
    const auto row = [&](int y, int z) {
        return mix(random_at(cell + Vec3i{0, y, z}), random_at(cell + Vec3i{1, y, z}), t.x);
    };
    return mix(mix(row(0, 0), row(1, 0), t.y), mix(row(0, 1), row(1, 1), t.y), t.z) * 2.0F - Vec3f{1, 1, 1};
}

Vec3f fractal(Vec3f point, int octaves, float gain) {
    constexpr Mat3f turn{{0, 0.8F, 0.6F}, {-0.8F, 0.36F, -0.48F}, {-0.6F, -0.48F, 0.64F}};  // hides the lattice
    Vec3f sum{};
    float strength = 1;
    for (int octave = 0; octave < octaves; ++octave) {
        point = turn * point;
        sum += noise(point) * strength;
        point = point * 2.1F;
        strength *= gain;
    }
    return sum;
}

Speck nearest_speck(const Vec3f& point) {
    const Vec3i home = cell_of(point);
    Speck best{9};
    float second = 9;
    for (int index = 0; index < 27; ++index) {
        const Vec3i cell = home + Vec3i{index % 3 - 1, index / 3 % 3 - 1, index / 9 - 1};
        const Vec3f random = random_at(cell);
        const float distance = length(cell.as<float>() + random - point);
        second = std::min(second, std::max(distance, best.distance));
        if (distance < best.distance) best = {distance, 0, random};
    }
    best.margin = second - best.distance;
    return best;
}

}  // namespace gradina::synthetic

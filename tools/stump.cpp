#include "tools/stump.h"

#include <algorithm>
#include <array>

#include "tools/synthetic/noise.h"

namespace gradina::synthetic {
namespace {

constexpr float far_off = 0.07F;  // beyond this from a part, its fine relief is not worked out

float blend_min(float a, float b, float width) {
    const float overlap = std::max(width - std::abs(a - b), 0.0F) / width;
    return std::min(a, b) - overlap * overlap * width / 4;
}

float blend_max(float a, float b, float width) { return -blend_min(-a, -b, width); }

float radius_of(const Vec3f& p) { return std::sqrt(p.x * p.x + p.y * p.y); }

Vec3f around(float angle, float radius, float z) { return {radius * std::cos(angle), radius * std::sin(angle), z}; }

float taper(const Vec3f& p, const Vec3f& from, const Vec3f& to, float from_radius, float to_radius) {
    const float along = std::clamp(dot(p - from, to - from) / dot(to - from, to - from), 0.0F, 1.0F);
    return length(p - mix(from, to, along)) - std::lerp(from_radius, to_radius, along);
}

float ellipsoid(const Vec3f& p, float wide, float high) {
    const float scaled = length(Vec3f{p.x / wide, p.y / wide, p.z / high});
    return scaled * (scaled - 1) /
           (length(Vec3f{p.x / (wide * wide), p.y / (wide * wide), p.z / (high * high)}) + 1e-9F);
}

// The wood.

float trunk(const Vec3f& p) {
    static const std::array roots{around(0.2F, 1, 0),    around(1.35F, 0.85F, 0), around(2.3F, 1.05F, 0),
                                  around(3.3F, 0.8F, 0), around(4.25F, 1, 0),     around(5.3F, 0.9F, 0)};
    const Vec3f bent = p + noise(p * 4.0F) * 0.035F;
    float distance = radius_of(bent) - 0.29F;
    for (const Vec3f& root : roots) {
        const Vec3f knee = root * 0.39F + Vec3f{0, 0, 0.045F};
        const float thigh = taper(bent, root * 0.19F + Vec3f{0, 0, 0.27F}, knee, 0.1F, 0.075F);
        const float toe = taper(bent, knee, root * 0.66F + Vec3f{root.y, -root.x, -0.1F} * 0.1F, 0.075F, 0.035F);
        distance = blend_min(distance, blend_min(thigh, toe, 0.03F), 0.06F);
    }
    return distance;
}

// The saw cut, with the splinters that tore when the tree fell.
float above_cut(const Vec3f& p) {
    const float splinters = ramp(-0.13F, -0.2F, p.x) * (0.11F + 0.06F * fractal({p.x * 12, p.y * 17, 0}, 2).x);
    return (p.z - 0.5F + 0.12F * p.x - splinters) * 0.7F;
}

Speck bark_plate(const Vec3f& p) { return nearest_speck(scale(p + noise(p * 22.0F) * 0.009F, {19, 19, 5.5F})); }

float moss(const Vec3f& p) {
    return ramp(0.12F, 0.36F, 0.55F * fractal(p * 4.5F, 4).x + 0.42F - 1.7F * p.z + 0.35F * p.y);
}

float rings(const Vec3f& p) {
    return std::sin(210 * (radius_of(p - Vec3f{0.03F, 0.02F, 0}) + 0.012F * noise(p * 8.0F).x));
}

float cracks(const Vec3f& p) {
    const Vec3f outward = normalized(Vec3f{p.x - 0.03F, p.y - 0.02F, 1e-3F}) + noise(p * 25.0F) * 0.04F;
    return ramp(0.008F, 0.001F, std::abs(noise(outward * 1.9F).y) * (0.03F + 0.3F * radius_of(p)));
}

float wood(const Vec3f& p) {
    const float side = trunk(p), top = above_cut(p);
    if (std::max(side, top) > far_off) return std::max(side, top) - 0.02F;
    const float bark = 0.016F * ramp(0.3F, 0, bark_plate(p).margin) + 0.002F * fractal(p * 60.0F, 2).x;
    const float tufts = -0.007F + 0.004F * fractal(p * 45.0F, 2).y;
    return blend_max(side + std::lerp(bark, tufts, moss(p)), top + 0.0008F * rings(p) + 0.01F * cracks(p), 0.012F);
}

Vec3f wood_colour(const Vec3f& p) {
    const Vec3f grain = fractal(p * 45.0F, 3, 0.8F);
    const Speck plate = bark_plate(p);
    Vec3f bark = mix({0.2F, 0.13F, 0.09F}, mix({0.47F, 0.33F, 0.23F}, {0.6F, 0.5F, 0.4F}, plate.random.x),
                     ramp(0, 0.25F, plate.margin));
    bark = mix(bark, {0.68F, 0.74F, 0.62F}, ramp(0.55F, 0.75F, fractal(p * 11.0F, 4, 0.7F).z));
    bark =
        mix(bark, mix({0.27F, 0.42F, 0.1F}, {0.58F, 0.67F, 0.2F}, ramp(-0.8F, 0.8F, fractal(p * 16.0F, 3).y)), moss(p));
    const Vec3f heart = mix({0.72F, 0.47F, 0.27F}, {0.88F, 0.73F, 0.5F}, ramp(0.05F, 0.22F, radius_of(p)));
    const Vec3f sawn = heart * ((0.88F + 0.11F * rings(p)) * (1 - 0.7F * cracks(p)));
    return mix(bark, sawn, ramp(-0.022F, -0.03F, trunk(p))) * (1 + 0.16F * grain.x);
}

// The fungi.

struct Toadstool {
    Vec3f foot, head;
    float radius;
    float dome;  // the cap's height over its radius

    // The cap's frame, in cap radii.
    [[nodiscard]] Vec3f local(const Vec3f& p) const {
        const Vec3f up = normalized(head - foot);
        const Vec3f side = normalized(cross(up, {0, 1, 0}));
        return Mat3f{side, cross(up, side), up} * (p - head) / radius;
    }

    [[nodiscard]] float wart(const Vec3f& q) const {
        const Speck speck = nearest_speck(q * 4.3F + foot * 40.0F + noise(q * 14.0F) * 0.08F);
        return ramp(0.42F, 0.27F, speck.distance + 0.06F * speck.random.x) * ramp(0.02F, 0.1F, q.z);
    }

    [[nodiscard]] float cap(const Vec3f& q) const {
        const float plain = blend_max(ellipsoid(q, 1, dome), 0.12F * (1 - radius_of(q)) - q.z - 0.04F, 0.08F);
        if (plain * radius > far_off) return plain * radius;
        const float gills = 0.012F * std::sin(44 * std::atan2(q.y, q.x)) * ramp(0.2F, 0.05F, q.z);
        return (plain + gills - 0.045F * wart(q) + 0.025F * noise(q * 2.0F + foot * 9.0F).x) * radius;
    }

    [[nodiscard]] float stem(const Vec3f& p, const Vec3f& q) const {
        const float girth = 0.014F + 0.13F * radius;
        const float stalk =
            blend_min(taper(p, foot, head, 1.15F * girth, 0.85F * girth), length(p - foot) - 1.6F * girth, 0.03F);
        const float skirt_level = -0.35F * length(head - foot) / radius;
        const float flare = girth / radius * (1.55F + 0.1F * std::sin(9 * std::atan2(q.y, q.x)));
        const float skirt = std::max(0.8F * (radius_of(q) - flare + 0.6F * (q.z - skirt_level)), skirt_level - q.z);
        return std::min(stalk, skirt * radius);
    }

    [[nodiscard]] float distance(const Vec3f& p) const {
        const float bound = taper(p, foot, head, radius, radius) - 0.02F;
        if (bound > far_off) return bound;
        const Vec3f q = local(p);
        return blend_min(cap(q), stem(p, q), 0.01F);
    }

    [[nodiscard]] Vec3f colour(const Vec3f& p, const Vec3f& normal) const {
        const Vec3f q = local(p);
        const Vec3f streaks = fractal(scale(p, {70, 70, 22}), 3, 0.8F);
        const Vec3f cream = mix({0.96F, 0.93F, 0.83F}, {0.72F, 0.6F, 0.42F}, ramp(-0.3F, 1.4F, streaks.x));
        const Vec3f skin = mix({0.76F, 0.09F, 0.06F}, {0.95F, 0.4F, 0.1F},
                               ramp(0.35F, 1.3F, radius_of(q) + 0.25F * fractal(p * 35.0F, 3).x));
        const bool on_top = cap(q) < stem(p, q) && dot(normal, normalized(head - foot)) > -0.35F;
        return on_top ? mix(skin, {0.98F, 0.95F, 0.86F}, ramp(0.15F, 0.5F, wart(q))) : cream;
    }
};

constexpr std::array<Toadstool, 6> toadstools{{{{0.02F, 0.09F, 0.49F}, {0.05F, 0.14F, 0.86F}, 0.22F, 0.5F},
                                               {{0.09F, -0.09F, 0.48F}, {0.16F, -0.17F, 0.68F}, 0.115F, 0.75F},
                                               {{0.28F, -0.2F, 0.04F}, {0.44F, -0.3F, 0.3F}, 0.135F, 0.6F},
                                               {{0.24F, 0.23F, 0.04F}, {0.34F, 0.33F, 0.17F}, 0.07F, 0.95F},
                                               {{-0.28F, -0.2F, 0.04F}, {-0.43F, -0.3F, 0.26F}, 0.12F, 0.65F},
                                               {{-0.08F, 0.32F, 0.04F}, {-0.12F, 0.46F, 0.19F}, 0.085F, 0.8F}}};

struct Bracket {
    Vec3f centre;
    float radius;

    [[nodiscard]] float band(const Vec3f& p) const {
        return radius_of(p - centre) / radius + 0.09F * noise(p * 22.0F).x;
    }

    [[nodiscard]] float distance(const Vec3f& p) const {
        if (const float bound = length(p - centre) - radius - 0.02F; bound > far_off) return bound;
        return ellipsoid(p - centre + noise(p * 22.0F) * 0.01F, radius, 0.026F) + 0.0012F * std::sin(30 * band(p));
    }

    [[nodiscard]] Vec3f colour(const Vec3f& p) const {
        const Vec3f zones = mix({0.45F, 0.24F, 0.12F}, {0.92F, 0.62F, 0.24F}, ramp(-1, 1, std::sin(24 * band(p))));
        return mix(zones, {0.96F, 0.9F, 0.74F}, ramp(0.84F, 0.95F, band(p)));
    }
};

constexpr std::array<Bracket, 6> brackets{{{{0.02F, -0.3F, 0.4F}, 0.1F},
                                           {{-0.05F, -0.31F, 0.32F}, 0.125F},
                                           {{0.05F, -0.32F, 0.25F}, 0.09F},
                                           {{-0.29F, 0.1F, 0.44F}, 0.095F},
                                           {{-0.3F, 0.04F, 0.35F}, 0.12F},
                                           {{0.2F, 0.23F, 0.36F}, 0.095F}}};

template <class Parts>
const auto& nearest(const Parts& parts, const Vec3f& point) {
    return *std::ranges::min_element(parts, {}, [&](const auto& part) { return part.distance(point); });
}

}  // namespace

float stump_distance(const Vec3f& point) {
    float distance = wood(point);
    for (const Toadstool& toadstool : toadstools) distance = std::min(distance, toadstool.distance(point));
    for (const Bracket& bracket : brackets) distance = std::min(distance, bracket.distance(point));
    return distance;
}

Vec3f stump_colour(const Vec3f& point, const Vec3f& normal) {
    const Toadstool& toadstool = nearest(toadstools, point);
    const Bracket& bracket = nearest(brackets, point);
    if (wood(point) < std::min(toadstool.distance(point), bracket.distance(point))) return wood_colour(point);
    return toadstool.distance(point) < bracket.distance(point) ? toadstool.colour(point, normal)
                                                               : bracket.colour(point);
}

}  // namespace gradina::synthetic

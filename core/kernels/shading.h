// The light at one encounter of a ray with the surface: colour = albedo * diffuse + sheen.
#pragma once

#include "core/kernels/march.h"
#include "core/kernels/network.h"

namespace gradina::kernels {

// The reflection map, read by direction in Lambert's equal-area projection, whose only seam is straight down.
template <class F>
class Reflection {
public:
    GRADINA_INLINE Reflection(const Real<F>* shared, const Vec3<F>& direction)
        : direction_(direction),
          spread_(1.0F / sqrt(max(direction.z * 2.0F + 2.0F, 0.0F) + 0.02F)),
          square_((direction.x * spread_ + 1.0F) * radius, (direction.y * spread_ + 1.0F) * radius, reflection_side,
                  reflection_side) {
        const auto* map = reinterpret_cast<const Quad<Real<F>>*>(shared + offset::reflections);
        GRADINA_UNROLL
        for (int k = 0; k < 4; ++k) texels_[k] = gather(map + texel_offset(k), square_.first);
    }

    [[nodiscard]] GRADINA_INLINE Quad<F> value() const {
        return square_.blend(texels_[0], texels_[1], texels_[2], texels_[3]);
    }

    [[nodiscard]] GRADINA_INLINE Vec3<F> backward_to_direction(const Quad<F>& by) const {
        const F t[4] = {dot(by, texels_[0]), dot(by, texels_[1]), dot(by, texels_[2]), dot(by, texels_[3])};
        const F x = mix(t[1] - t[0], t[3] - t[2], square_.down) * spread_ * radius;
        const F y = mix(t[2] - t[0], t[3] - t[1], square_.right) * spread_ * radius;
        return {x, y, -(x * direction_.x + y * direction_.y) * spread_ * spread_};
    }

    template <class Sink>
    GRADINA_INLINE void backward_to_map(const Quad<F>& by, Mask<F> live, Sink& sink) const {
        GRADINA_UNROLL
        for (int k = 0; k < 4; ++k) {
            const F weight =
                ((k & 1) != 0 ? square_.right : 1.0F - square_.right) * (k > 1 ? square_.down : 1.0F - square_.down);
            sink.add_to_shared_quad(square_.first + (offset::reflections / 4 + texel_offset(k)), by * weight, live);
        }
    }

private:
    static constexpr float radius = (reflection_side - 1) * 0.5F;
    GRADINA_INLINE static constexpr int texel_offset(int k) { return (k & 1) + (k >> 1) * reflection_side; }

    Vec3<F> direction_;
    F spread_;
    Square<F> square_;
    Quad<F> texels_[4];
};

// The network's inputs: the normal, a probe, and, scaled by `gloss`, what depends on the viewer.
template <class F>
class Shading {
public:
    GRADINA_INLINE Shading(const LatticeOf<Real<F>>& lattice, const Real<F>* shared, float gloss,
                           const ViewGeometry& view, const Ray<F>& ray, const Encounter<F>& encounter)
        : gloss_(gloss),
          light_from_lattice_(view.light_from_lattice),
          per_slope_(1.0F / sqrt(dot(encounter.slope, encounter.slope) + 1e-4F)),
          normal_(light_from_lattice_.as<F>() * (encounter.slope * per_slope_)),
          direction_(light_from_lattice_.as<F>() * ray.direction),
          facing_(-dot(normal_, direction_)),
          mirrored_(direction_ + normal_ * (facing_ * 2.0F)),
          reflection_(shared, mirrored_),
          probes_(probe_cell(lattice, find_place(lattice, ray.at(encounter.along)))) {
        const Sample<F> probe = read(lattice, probes_);
        const Quad<F> seen = reflection_.value() * F(gloss);
        const Vec3<F> mirrored = mirrored_ * F(gloss);
        const F inputs[network_inputs] = {normal_.x,      normal_.y,      normal_.z,       probe.albedo.x,
                                          probe.albedo.y, probe.albedo.z, probe.distance,  mirrored.x,
                                          mirrored.y,     mirrored.z,     facing_ * gloss, seen.x,
                                          seen.y,         seen.z,         seen.w,          1.0F};
        GRADINA_UNROLL
        for (int k = 0; k < network_inputs; ++k) network_.input[k] = inputs[k];
        network_.forward(shared);
    }

    // The last two outputs act on all three colours.
    [[nodiscard]] GRADINA_INLINE Vec3<F> diffuse() const { return tinted(0, network_.output[6] + 1.0F); }
    [[nodiscard]] GRADINA_INLINE Vec3<F> sheen() const { return tinted(3, network_.output[7]); }

    // Returns the gradient by the encounter's slope.
    template <class Sink>
    GRADINA_INLINE Vec3<F> backward(const Real<F>* shared, const Vec3<F>& by_diffuse, const Vec3<F>& by_sheen,
                                    Mask<F> live, bool to_shared, Sink& sink) const {
        Network<F> by;
        GRADINA_UNROLL
        for (int k = 0; k < 3; ++k) {
            by.output[k] = by_diffuse[k] * tint;
            by.output[3 + k] = by_sheen[k] * tint;
        }
        by.output[6] = by_diffuse.x + by_diffuse.y + by_diffuse.z;
        by.output[7] = by_sheen.x + by_sheen.y + by_sheen.z;
        network_.backward(shared, by);

        const F* in = by.input;
        const Quad<F> by_seen = Quad<F>{in[11], in[12], in[13], in[14]} * F(gloss_);
        read_backward(probes_, Sample<F>{{in[3], in[4], in[5]}, in[6], {}}, live, sink);
        if (to_shared) {
            network_.backward_to_weights(by, sink);
            reflection_.backward_to_map(by_seen, live, sink);
        }
        const Vec3<F> by_mirrored =
            Vec3<F>{in[7], in[8], in[9]} * F(gloss_) + reflection_.backward_to_direction(by_seen);
        const F by_facing = in[10] * gloss_ + dot(by_mirrored, normal_) * 2.0F;
        const Vec3<F> by_normal =
            Vec3<F>{in[0], in[1], in[2]} + by_mirrored * (facing_ * 2.0F) - direction_ * by_facing;
        return ((by_normal - normal_ * dot(by_normal, normal_)) * per_slope_) * light_from_lattice_.as<F>();
    }

private:
    static constexpr float tint = 0.25F;

    [[nodiscard]] GRADINA_INLINE Vec3<F> tinted(int first, F grey) const {
        const F* out = network_.output + first;
        return {out[0] * tint + grey, out[1] * tint + grey, out[2] * tint + grey};
    }

    float gloss_;
    Mat3f light_from_lattice_;
    F per_slope_;
    Vec3<F> normal_;
    Vec3<F> direction_;
    F facing_;
    Vec3<F> mirrored_;
    Reflection<F> reflection_;
    Cell<F> probes_;
    Network<F> network_;
};

// The mean colour of a segment.
template <class F>
GRADINA_INLINE Vec3<F> colour_of(const LatticeOf<Real<F>>& lattice, const Real<F>* shared, float gloss,
                                 const ViewGeometry& view, const Ray<F>& ray, const Segment<F>& segment) {
    const Encounter<F> encounter(segment);
    const Shading<F> shading(lattice, shared, gloss, view, ray, encounter);
    return scale(encounter.albedo, shading.diffuse()) + shading.sheen();
}

}  // namespace gradina::kernels

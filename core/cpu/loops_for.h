// The bodies of the loops, for any lane type. Each loops_*.cpp includes this once.
#pragma once

#include <cstring>

#include "core/cpu/loops.h"

namespace gradina::cpu {

using namespace kernels;

// Sums one section's gradient without atomics.
template <class F>
class SectionSink {
public:
    GRADINA_INLINE SectionSink(Quad<float>* lattice_gradient, const Section& section, SectionSums& sums)
        : lattice_(lattice_gradient),
          first_(section.first_owned * brick_quads),
          end_(section.end_owned * brick_quads),
          shared_(sums.shared()),
          sums_(sums) {}

    GRADINA_INLINE void add_to_lattice(Int<F> index, const Quad<F>& value, Mask<F> live) {
        const Mask<F> own = both(index >= first_, index < end_);
        scatter_add(lattice_, index, value, both(live, own));
        const Mask<F> foreign = both(live, !own);
        if (any(foreign)) [[unlikely]]
            spill(index, value, foreign);
    }
    GRADINA_INLINE void add_to_shared_quad(Int<F> index, const Quad<F>& value, Mask<F> live) {
        scatter_add(reinterpret_cast<Quad<float>*>(shared_), index, value, live);
    }
    GRADINA_INLINE void add_to_weight(int index, F value) { weights_[index] += value; }
    GRADINA_INLINE void add_to_shared(int index, F value) { shared_[index] += sum_of_lanes(value); }

    GRADINA_INLINE void finish() {
        for (int index = 0; index < offset::reflections; ++index) add_to_shared(index, weights_[index]);
        sums_.spill_count = spill_count_;
    }

private:
    [[gnu::noinline]] void spill(Int<F> index, const Quad<F>& value, Mask<F> foreign) {
        if (spill_count_ + bundle > spill_capacity_) spills_ = sums_.more_spills(spill_count_, spill_capacity_);
        for_each_lane(index, value, foreign, [&](unsigned at, const auto& four) {
            Spill& spill = spills_[spill_count_++];
            std::memcpy(spill.value, &four, sizeof spill.value);
            spill.index = static_cast<int>(at);
        });
    }

    F weights_[offset::reflections] = {};
    Quad<float>* lattice_;
    int first_;
    int end_;
    float* shared_;
    SectionSums& sums_;
    Spill* spills_ = nullptr;
    int spill_count_ = 0;
    int spill_capacity_ = 0;
};

template <class F>
struct LoopsFor {
    static constexpr int width = Traits<F>::width;

    template <std::size_t... kinds>
    static void run_kind(const Kernel& kernel, int group, int first, int end, std::index_sequence<kinds...> /*all*/) {
        (run_items(std::get_if<kinds>(&kernel), group, first, end), ...);
    }

    template <class Kind>
    [[gnu::noinline, gnu::flatten]] static void run_items(const Kind* kernel, int group, int first, int end) {
        if (kernel == nullptr) return;
        const Kind copy = *kernel;  // which no store can alias
        for (int item = first; item < end; item += width) copy.template run<F>(group, item);
    }

    static void run(const Kernel& kernel, int group, int first, int end) {
        run_kind(kernel, group, first, end, std::make_index_sequence<std::variant_size_v<Kernel>>());
    }

    GRADINA_INLINE static void prefetch_pixels(const TrainRays& rays, const Section& section, int draw) {
        const Tile tile = rays.drawn_tile(section, draw);
        const ViewGeometry& view = rays.photos.views[tile.view];
        const int columns = Blocks(view, tile_side).columns;
        const int top = tile.block / columns * tile_side + (rays.dice_for(section, draw) >> 13 & 1);
        const int* first =
            rays.photos.colours + tile.view * rays.photos.pixels_per_view + tile.block % columns * tile_side;
        for (int row = top; row < min(top + tile_side, view.height); row += 2) {
            __builtin_prefetch(first + row * view.width);
            __builtin_prefetch(first + row * view.width + tile_side - 1);
        }
    }

    [[gnu::noinline, gnu::flatten]] static void train_rays(const TrainRays rays, const Section& section,
                                                           SectionSink<F>& sink) {
        for (int draw = 0; draw < section.draws; ++draw) {
            if (draw + 1 < section.draws) prefetch_pixels(rays, section, draw + 1);
            for (int ray = 0; ray < bundle; ray += width) rays.run<F>(section, draw, ray, sink);
        }
    }

    [[gnu::noinline, gnu::flatten]] static void regularise(const Regularise priors, const Section& section,
                                                           SectionSink<F>& sink) {
        for (int slot = section.first_due; slot < section.end_due; ++slot) {
            for (int point = 0; point < brick_points; point += width) priors.run<F>(slot, point, sink);
        }
    }

    static void descend(const Descent& descent, const Section& section, SectionSums& sums) {
        SectionSink<F> sink(descent.lattice_gradient, section, sums);
        regularise(descent.priors, section, sink);
        train_rays(descent.rays, section, sink);
        sink.finish();
    }

    static void update(const UpdateBricks& kernel, int first_slot, int end_slot) {
        for (int slot = first_slot; slot < end_slot; ++slot) run_items(&kernel, slot, 0, UpdateBricks::items);
    }

    static constexpr Loops loops{run, descend, update};
};

}  // namespace gradina::cpu

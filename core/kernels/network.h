// The shading network and its derivatives. Lanes are rays, so every weight is read once for all of them.
#pragma once

#include "core/kernels/parameters.h"

namespace gradina::kernels {

using namespace lanes;

// The network's matrix products, which a back end may specialise. Matrices are stored as [output][input].
template <class F>
struct Products {
    // out = matrix * in, eight rows at a time so that the sums stay in registers.
    template <bool transposed, int rows, int columns>
    GRADINA_INLINE static void multiply(const Real<F>* matrix, const F (&in)[columns], F (&out)[rows]) {
        constexpr int block = 8;
        static_assert(rows % block == 0);
        for (int first = 0; first < rows; first += block) {
            F sums[block] = {};
            for (int column = 0; column < columns; ++column) {
                GRADINA_UNROLL
                for (int k = 0; k < block; ++k)
                    sums[k] +=
                        in[column] * matrix[transposed ? column * rows + first + k : (first + k) * columns + column];
            }
            GRADINA_UNROLL
            for (int k = 0; k < block; ++k) out[first + k] = sums[k];
        }
    }

    // Adds the outer product of `by` and `in` to the gradient of the matrix at the offset `layer`.
    template <int rows, int columns, class Sink>
    GRADINA_INLINE static void add_outer(int layer, const F (&by)[rows], const F (&in)[columns], Sink& sink) {
        for (int row = 0; row < rows; ++row) {
            GRADINA_UNROLL
            for (int column = 0; column < columns; ++column)
                sink.add_to_weight(layer + row * columns + column, by[row] * in[column]);
        }
    }
};

template <class F>
struct Network {
    F input[network_inputs];
    F first[network_width];
    F second[network_width];
    F output[network_outputs];

    GRADINA_INLINE void forward(const Real<F>* shared) {
        Products<F>::template multiply<false>(shared + offset::first_layer, input, first);
        for (F& value : first) value = max(value, 0.0F);
        Products<F>::template multiply<false>(shared + offset::second_layer, first, second);
        for (F& value : second) value = max(value, 0.0F);
        Products<F>::template multiply<false>(shared + offset::last_layer, second, output);
    }

    // Fills all of `by` from `by.output`. The hidden entries are gradients by the values before the ReLU.
    GRADINA_INLINE void backward(const Real<F>* shared, Network& by) const {
        Products<F>::template multiply<true>(shared + offset::last_layer, by.output, by.second);
        for (int k = 0; k < network_width; ++k) by.second[k] = select(second[k] > 0.0F, by.second[k], 0.0F);
        Products<F>::template multiply<true>(shared + offset::second_layer, by.second, by.first);
        for (int k = 0; k < network_width; ++k) by.first[k] = select(first[k] > 0.0F, by.first[k], 0.0F);
        Products<F>::template multiply<true>(shared + offset::first_layer, by.first, by.input);
    }

    template <class Sink>
    GRADINA_INLINE void backward_to_weights(const Network& by, Sink& sink) const {
        Products<F>::add_outer(offset::first_layer, by.first, input, sink);
        Products<F>::add_outer(offset::second_layer, by.second, first, sink);
        Products<F>::add_outer(offset::last_layer, by.output, second, sink);
    }
};

}  // namespace gradina::kernels

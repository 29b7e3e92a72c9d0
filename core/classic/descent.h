// The end of a step: the grids' backward pass, the exchange of gradients among the ranks, and the update.
//
// Every rank holds the whole model and makes the same update, to the bit. Adam visits only the entries that some
// rank's rays have touched, so no step walks a whole table unless the exchange is dense.
#pragma once

#include "core/classic/fields.h"
#include "core/train/collective.h"

namespace gradina::classic {

// For one step. The model and the ranks must outlive it.
class Descent {
public:
    // `warmth` is a factor on all rates.
    Descent(const Model& model, const Phase& phase, double warmth, Collective& ranks)
        : model_(model), phase_(phase), warmth_(warmth), ranks_(ranks) {}

    // Takes the gradients of some of this rank's rays.
    void add(const std::vector<Gradients>& parts);

    // Returns the seconds that were spent packing and unpacking.
    double finish(GradientExchange exchange);

private:
    // Neighbouring levels of one grid, which travel together.
    struct Wave {
        int table;
        int first_level, end_level;
    };

    // One rank's touched entries of a wave.
    struct Touched {
        at::Tensor marks;
        at::Tensor ends;  // as in Marked
        at::Tensor rows;
    };

    [[nodiscard]] std::vector<Wave> waves(int most_levels_in_one) const;
    [[nodiscard]] at::Tensor marks_of(const Wave& wave) const;
    [[nodiscard]] Marked entries_of(const Wave& wave, const Touched& touched) const;
    void scatter(const Wave& wave) const;
    void scatter_all();
    void exchange_dense();
    void exchange_sparse();
    void make_room(const Wave& wave, Touched& touched) const;
    std::vector<Touched> pack(const Wave& wave);
    void unpack(const Wave& wave, const std::vector<Touched>& by_rank);
    void add_parcels(const std::vector<Touched>& by_rank, at::Tensor Touched::* part, Transfer& transfer) const;
    void update(const Wave& wave) const;
    void update(int index, std::int64_t first_word, const at::Tensor& marks) const;

    const Model& model_;
    Phase phase_;
    double warmth_;
    Collective& ranks_;
    std::vector<Lookup> waiting_;  // to be scattered
    double packing_seconds_ = 0;
};

}  // namespace gradina::classic

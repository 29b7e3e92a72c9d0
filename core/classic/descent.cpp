#include "core/classic/descent.h"

#include "core/base/stopwatch.h"

namespace gradina::classic {
namespace {

constexpr int levels_per_wave = 2;
constexpr double most_network_haste = 5;
constexpr double proposal_haste = 10;

}  // namespace

// The last part waits, so that its backward pass can hide the exchange.
void Descent::add(const std::vector<Gradients>& parts) {
    scatter_all();
    for (const Gradients& part : parts) {
        model_.networks().gradient.flatten().add_(part.networks);
        waiting_.insert(waiting_.end(), part.lookups.begin(), part.lookups.end());
    }
}

double Descent::finish(GradientExchange exchange) {
    if (ranks_.size() > 1 && exchange == GradientExchange::sparse) {
        exchange_sparse();
    } else {
        scatter_all();
        if (ranks_.size() > 1) exchange_dense();
        for (const Wave& wave : waves(most_levels)) update(wave);
    }
    update(static_cast<int>(model_.layout.grids.size()), 0, model_.networks().marks.fill_(-1));
    return packing_seconds_;
}

// The SDF's grid comes first, and its finest and largest waves first of all, as more work is left to hide them.
std::vector<Descent::Wave> Descent::waves(int most_levels_in_one) const {
    std::vector<Wave> result;
    for (int table = 0; table < std::ssize(model_.layout.grids); ++table) {
        const int size = table == 0 ? most_levels_in_one : most_levels;
        for (int end = active_levels(model_, phase_, table); end > 0; end -= size)
            result.push_back({table, std::max(end - size, 0), end});
    }
    return result;
}

at::Tensor Descent::marks_of(const Wave& wave) const {
    const Grid& grid = model_.layout.grids[wave.table];
    return model_.tables[wave.table].marks.slice(0, grid.entries(wave.first_level) / word_bits,
                                                 grid.entries(wave.end_level) / word_bits);
}

Marked Descent::entries_of(const Wave& wave, const Touched& touched) const {
    const int first = model_.layout.grids[wave.table].entries(wave.first_level);
    return {data_of<unsigned>(touched.marks), data_of<int>(touched.ends),
            data_of<float>(model_.tables[wave.table].gradient.slice(0, first))};
}

// Each thread takes a level, or a part of one's entries, so the sums need no locks and do not depend on timing.
void Descent::scatter(const Wave& wave) const {
    const Grid& grid = model_.layout.grids[wave.table];
    const Table& table = model_.tables[wave.table];
    const int levels = wave.end_level - wave.first_level;
    const int parts = std::max(model_.device.threads() / levels, 1);
    model_.device.share_out(levels * parts, [&](int task) {
        const int index = wave.end_level - 1 - task / parts;
        const Level& level = grid.levels[index];
        const auto bound = [&](std::int64_t part) {
            return level.first + static_cast<int>(level.entries / word_bits * part / parts) * word_bits;
        };
        for (const auto& [of, points, rows] : waiting_) {
            if (of != wave.table || points.size(0) == 0) continue;
            model_.device.run(Scatter{level, grid.reach, data_of<float>(table.gradient), data_of<unsigned>(table.marks),
                                      data_of<Vec3f>(points), data_of<float>(rows) + grid.columns(index),
                                      static_cast<int>(rows.size(1)), bound(task % parts), bound(task % parts + 1)},
                              points.size(0), grid.features);
        }
    });
}

void Descent::scatter_all() {
    if (waiting_.empty()) return;
    for (const Wave& wave : waves(most_levels)) scatter(wave);
    waiting_.clear();
}

void Descent::exchange_dense() {
    for (const Table& table : model_.tables) ranks_.all_reduce(floats_of(table.gradient));
    for (const Wave& wave : waves(most_levels)) marks_of(wave).fill_(-1);
}

// A receiver needs a wave's marks to know how many rows follow, so each transfer carries one wave's marks and the rows
// of the wave before. Meanwhile the next wave's backward pass runs, and the update of the one that has arrived.
void Descent::exchange_sparse() {
    const std::vector<Wave> all = waves(levels_per_wave);
    const int count = static_cast<int>(all.size());
    std::vector<std::vector<Touched>> touched(count);
    for (int turn = 0; turn <= count + 1; ++turn) {
        Transfer transfer{turn == 0 ? floats_of(model_.networks().gradient) : std::span<float>()};
        if (turn < count) {
            scatter(all[turn]);
            touched[turn] = pack(all[turn]);
            add_parcels(touched[turn], &Touched::marks, transfer);
        }
        if (turn > 0) ranks_.finish();
        if (turn > 0 && turn <= count) {
            for (Touched& theirs : touched[turn - 1]) make_room(all[turn - 1], theirs);
            add_parcels(touched[turn - 1], &Touched::rows, transfer);
        }
        if (turn <= count) ranks_.begin(std::move(transfer));
        if (turn < 2) continue;
        unpack(all[turn - 2], std::exchange(touched[turn - 2], {}));
        update(all[turn - 2]);
    }
}

void Descent::make_room(const Wave& wave, Touched& touched) const {
    if (touched.rows.defined()) return;
    const Device& device = model_.device;
    touched.ends = device.empty(touched.marks.sizes(), at::kInt);
    device.run(CountMarks{data_of<unsigned>(touched.marks), data_of<int>(touched.ends)}, touched.marks.numel());
    const int entries = touched.ends.cumsum_(0, at::kInt)[-1].item<int>();
    touched.rows = device.empty({entries, model_.tables[wave.table].width() / 2});  // two features to a word
}

std::vector<Descent::Touched> Descent::pack(const Wave& wave) {
    std::vector<Touched> by_rank(ranks_.size());
    for (Touched& theirs : by_rank) theirs.marks = marks_of(wave).clone();
    Touched& own = by_rank[ranks_.rank()];
    make_room(wave, own);
    const Stopwatch watch;
    model_.device.spread(Pack{entries_of(wave, own), data_of<std::uint16_t>(own.rows)}, own.marks.numel(),
                         model_.tables[wave.table].width());
    packing_seconds_ += watch.seconds();
    return by_rank;
}

// A rank's own rows are rounded too, and all add in the same order.
void Descent::unpack(const Wave& wave, const std::vector<Touched>& by_rank) {
    const Stopwatch watch;
    for (const Touched& theirs : by_rank) {
        model_.device.spread(Unpack{entries_of(wave, theirs), data_of<std::uint16_t>(theirs.rows)},
                             theirs.marks.numel(), model_.tables[wave.table].width());
        marks_of(wave).bitwise_or_(theirs.marks);
    }
    packing_seconds_ += watch.seconds();
}

void Descent::add_parcels(const std::vector<Touched>& by_rank, at::Tensor Touched::* part, Transfer& transfer) const {
    for (int peer = 0; peer < ranks_.size(); ++peer) {
        if (peer == ranks_.rank()) continue;
        transfer.out.push_back({peer, floats_of(by_rank[ranks_.rank()].*part)});
        transfer.in.push_back({peer, floats_of(by_rank[peer].*part)});
    }
}

void Descent::update(const Wave& wave) const {
    const at::Tensor marks = marks_of(wave);
    update(wave.table, marks.storage_offset(), marks);
    marks.zero_();
}

void Descent::update(int index, std::int64_t first_word, const at::Tensor& marks) const {
    const Table& table = model_.tables[index];
    const Recipe& recipe = model_.recipe;
    const bool proposes = index > 0 && index <= std::ssize(model_.layout.proposals);
    const double haste = proposes                       ? proposal_haste
                         : &table == &model_.networks() ? std::min(recipe.haste, most_network_haste)
                                                        : recipe.haste;
    const auto start = [&](const at::Tensor& rows) { return data_of<float>(rows.slice(0, first_word * word_bits)); };
    model_.device.spread(Update{{data_of<unsigned>(marks), nullptr, start(table.gradient)},
                                start(table.values),
                                start(table.mean),
                                start(table.variance),
                                static_cast<float>(phase_.rate * warmth_ * haste),
                                proposes ? 0 : static_cast<float>(recipe.weight_decay)},
                         marks.numel(), table.width());
}

}  // namespace gradina::classic

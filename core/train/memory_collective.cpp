#include <algorithm>
#include <array>
#include <atomic>
#include <cassert>
#include <condition_variable>
#include <mutex>

#include "core/base/error.h"
#include "core/base/spin.h"
#include "core/base/stopwatch.h"
#include "core/train/collective.h"

namespace gradina {
namespace {

// A copy of what one rank sends in one round, so that it need not wait for the others to read it.
struct Mailbox {
    std::vector<float> sum;
    std::vector<std::vector<float>> by_peer;
};

class PostOffice {
public:
    explicit PostOffice(int ranks) : boxes_(ranks), posted_(ranks) {}

    [[nodiscard]] int size() const { return static_cast<int>(posted_.size()); }

    // Two are enough: a rank that posts has finished the round before, which all had posted after reading the last.
    Mailbox& box(int rank, std::size_t round) { return boxes_[rank][round % 2]; }

    void announce(int rank) {
        const std::scoped_lock lock(mutex_);
        ++posted_[rank];
        complete_ = std::ranges::min(posted_);
        changed_.notify_all();
    }

    void wait_for_all(std::size_t round) {
        spin_briefly([&] { return complete_ > round; });
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return closed_ || complete_ > round; });
        if (closed_) throw Cancelled();
    }

    void close() {
        const std::scoped_lock lock(mutex_);
        closed_ = true;
        changed_.notify_all();
    }

private:
    std::vector<std::array<Mailbox, 2>> boxes_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<std::size_t> posted_;
    std::atomic<std::size_t> complete_ = 0;  // the rounds that all have posted
    bool closed_ = false;
};

class MemoryCollective final : public Collective {
public:
    MemoryCollective(std::shared_ptr<PostOffice> office, int rank) : office_(std::move(office)), rank_(rank) {}

    [[nodiscard]] int rank() const override { return rank_; }
    [[nodiscard]] int size() const override { return office_->size(); }
    void abort() override { office_->close(); }

private:
    void post(const Transfer& transfer) override {
        const Stopwatch watch;
        Mailbox& box = office_->box(rank_, round_);
        box.sum = std::vector(transfer.sum.begin(), transfer.sum.end());
        box.by_peer = std::vector<std::vector<float>>(size());
        for (const auto& [peer, data] : transfer.out)
            box.by_peer[peer].insert(box.by_peer[peer].end(), data.begin(), data.end());
        posting_seconds_ = watch.seconds();
        office_->announce(rank_);
    }

    // Every rank adds in the same order, so all get the same bits.
    double complete(const Transfer& transfer) override {
        const Stopwatch watch;
        office_->wait_for_all(round_);
        std::ranges::fill(transfer.sum, 0.0F);
        for (int peer = 0; peer < size(); ++peer)
            std::ranges::transform(transfer.sum, office_->box(peer, round_).sum, transfer.sum.begin(), std::plus());
        std::vector<std::size_t> taken(size());
        for (const auto& [peer, data] : transfer.in) {
            const std::vector<float>& sent = office_->box(peer, round_).by_peer[rank_];
            assert(taken[peer] + data.size() <= sent.size());
            std::copy_n(sent.data() + taken[peer], data.size(), data.begin());
            taken[peer] += data.size();
        }
        ++round_;
        return posting_seconds_ + watch.seconds();
    }

    std::shared_ptr<PostOffice> office_;
    int rank_;
    std::size_t round_ = 0;
    double posting_seconds_ = 0;
};

}  // namespace

std::vector<std::unique_ptr<Collective>> make_memory_collectives(int ranks) {
    const auto office = std::make_shared<PostOffice>(ranks);
    std::vector<std::unique_ptr<Collective>> result;
    result.reserve(ranks);
    for (int rank = 0; rank < ranks; ++rank) result.push_back(std::make_unique<MemoryCollective>(office, rank));
    return result;
}

}  // namespace gradina

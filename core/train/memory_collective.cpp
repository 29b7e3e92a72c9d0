#include <algorithm>
#include <condition_variable>
#include <mutex>

#include "core/base/error.h"
#include "core/train/collective.h"

namespace gradina {
namespace {

// A barrier that can be broken, and a place for each rank to show its buffer.
class Meeting {
public:
    explicit Meeting(int ranks) : buffers(ranks) {}

    void wait_for_all() {
        std::unique_lock lock(mutex_);
        const std::size_t round = arrivals_++ / buffers.size();
        changed_.notify_all();
        changed_.wait(lock, [&] { return broken_ || arrivals_ / buffers.size() > round; });
        if (arrivals_ / buffers.size() == round) throw Cancelled();
    }

    void break_up() {
        const std::scoped_lock lock(mutex_);
        broken_ = true;
        changed_.notify_all();
    }

    std::vector<float*> buffers;

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    std::size_t arrivals_ = 0;
    bool broken_ = false;
};

class MemoryCollective final : public Collective {
public:
    MemoryCollective(std::shared_ptr<Meeting> meeting, int rank) : meeting_(std::move(meeting)), rank_(rank) {}

    [[nodiscard]] int rank() const override { return rank_; }
    [[nodiscard]] int size() const override { return static_cast<int>(meeting_->buffers.size()); }

    void all_reduce(std::span<float> values) override {
        share_work(values, [&](std::size_t first, std::size_t end) {
            add_into(0, first, end);
            copy_from(0, first, end);
        });
    }
    void reduce(std::span<float> values, int root) override {
        share_work(values, [&](std::size_t first, std::size_t end) { add_into(root, first, end); });
    }
    void broadcast(std::span<float> values, int root) override {
        share_work(values, [&](std::size_t first, std::size_t end) { copy_from(root, first, end); });
    }
    void abort() override { meeting_->break_up(); }

private:
    // Each rank works on its own part of all the buffers.
    template <class Work>
    void share_work(std::span<float> values, const Work& work) {
        if (size() == 1) return;
        meeting_->buffers[rank_] = values.data();
        meeting_->wait_for_all();
        work(values.size() * rank_ / size(), values.size() * (rank_ + 1) / size());
        meeting_->wait_for_all();
    }

    void add_into(int root, std::size_t first, std::size_t end) const {
        float* sum = meeting_->buffers[root];
        for (const float* other : meeting_->buffers) {
            if (other != sum) std::transform(sum + first, sum + end, other + first, sum + first, std::plus());
        }
    }

    void copy_from(int root, std::size_t first, std::size_t end) const {
        const float* source = meeting_->buffers[root];
        for (float* other : meeting_->buffers) {
            if (other != source) std::copy(source + first, source + end, other + first);
        }
    }

    std::shared_ptr<Meeting> meeting_;
    int rank_;
};

}  // namespace

std::vector<std::unique_ptr<Collective>> make_memory_collectives(int ranks) {
    const auto meeting = std::make_shared<Meeting>(ranks);
    std::vector<std::unique_ptr<Collective>> result;
    result.reserve(ranks);
    for (int rank = 0; rank < ranks; ++rank) result.push_back(std::make_unique<MemoryCollective>(meeting, rank));
    return result;
}

}  // namespace gradina

#include "core/base/thread_pool.h"

#include <algorithm>
#include <utility>

#include "core/base/spin.h"

namespace gradina {

ThreadPool::ThreadPool(int workers) {
    for (int worker = 1; worker < workers; ++worker) {
        threads_.emplace_back([this, worker](const std::stop_token& stop) { serve(stop, worker); });
    }
}

void ThreadPool::for_each(int count, const Body& body) {
    {
        const std::scoped_lock lock(mutex_);
        body_ = &body;
        count_ = count;
        next_ = 0;
        busy_ = size() - 1;
        ++generation_;
    }
    started_.notify_all();
    drain(0);
    spin_briefly([this] { return busy_ == 0; });
    for (int busy = busy_; busy != 0; busy = busy_) busy_.wait(busy);
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void ThreadPool::serve(const std::stop_token& stop, int worker) {
    for (unsigned served = 0;; ++served) {
        const auto has_work = [&] { return generation_ != served; };
        spin_briefly(has_work);
        if (std::unique_lock lock(mutex_); !started_.wait(lock, stop, has_work)) return;
        drain(worker);
        if (--busy_ == 0) busy_.notify_one();
    }
}

void ThreadPool::drain(int worker) {
    try {
        for (int index = next_++; index < count_; index = next_++) (*body_)(index, worker);
    } catch (...) {
        next_ = count_;
        const std::scoped_lock lock(mutex_);
        if (!failure_) failure_ = std::current_exception();
    }
}

void parallel_for(int count, const std::function<void(int index)>& body) {
    ThreadPool(std::min(count, core_count())).for_each(count, [&](int index, int /*worker*/) { body(index); });
}

}  // namespace gradina

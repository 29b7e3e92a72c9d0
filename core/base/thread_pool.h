// Parallel loops. Each CPU rank owns a pool, so ranks never queue behind each other or behind other jobs.
#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "core/base/system.h"

namespace gradina {

// The calling thread is worker 0, so a pool of one starts no thread. One loop runs at a time.
class ThreadPool {
public:
    using Body = std::function<void(int index, int worker)>;

    explicit ThreadPool(int workers = core_count());

    [[nodiscard]] int size() const { return static_cast<int>(threads_.size()) + 1; }

    // Calls `body` for each index below `count`, handed out in rising order. The first exception ends the loop and is
    // rethrown here.
    void for_each(int count, const Body& body);

private:
    void serve(const std::stop_token& stop, int worker);
    void drain(int worker);

    std::mutex mutex_;
    std::condition_variable_any started_;
    const Body* body_ = nullptr;
    int count_ = 0;
    std::atomic<int> next_ = 0;
    std::atomic<int> busy_ = 0;
    std::atomic<unsigned> generation_ = 0;
    std::exception_ptr failure_;
    std::vector<std::jthread> threads_;
};

// One loop on every core, for work long enough that starting threads does not matter.
void parallel_for(int count, const std::function<void(int index)>& body);

}  // namespace gradina

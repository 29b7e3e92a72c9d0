// Where a job's worker posts its state. Any thread may call; the lock is only ever held for a few assignments.
#pragma once

#include <memory>
#include <mutex>
#include <string_view>

#include "core/base/progress.h"
#include "core/base/stopwatch.h"
#include "core/project/snapshot.h"

namespace gradina {

class Board {
public:
    // The same pointer until something changes.
    [[nodiscard]] std::shared_ptr<const Snapshot> latest() const;

    template <class Change>
    void post(const Change& change) {
        const std::scoped_lock lock(mutex_);
        change(state_);
        latest_.reset();
    }

    void note(std::string_view sentence);
    void fail(std::string_view sentence);

    // Posts the running stage's progress, and a finish time from its pace since the last `restart_clock`.
    void advance(double fraction, std::string_view activity);
    void restart_clock();

    // Reports to this board.
    [[nodiscard]] Progress progress(const std::stop_token& stop);

private:
    mutable std::mutex mutex_;
    Snapshot state_;
    mutable std::shared_ptr<const Snapshot> latest_;
    Stopwatch clock_;
    std::optional<double> first_fraction_;
};

}  // namespace gradina

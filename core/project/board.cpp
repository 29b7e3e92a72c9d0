#include "core/project/board.h"

namespace gradina {
namespace {

constexpr double least_seconds_to_judge = 2;

void append(Snapshot& state, Note note) {
    auto log = std::make_shared<std::vector<Note>>(*state.log);
    log->push_back(std::move(note));
    state.log = std::move(log);
}

}  // namespace

std::shared_ptr<const Snapshot> Board::latest() const {
    const std::scoped_lock lock(mutex_);
    if (!latest_) latest_ = std::make_shared<Snapshot>(state_);
    return latest_;
}

void Board::note(std::string_view sentence) {
    post([&](Snapshot& state) { append(state, {std::string(sentence)}); });
}

void Board::fail(std::string_view sentence) {
    post([&](Snapshot& state) {
        state.failure = sentence;
        append(state, {state.failure, true});
    });
}

void Board::advance(double fraction, std::string_view activity) {
    post([&](Snapshot& state) {
        state.fraction = fraction;
        state.activity = activity;
        if (!first_fraction_ || fraction < *first_fraction_) {
            first_fraction_ = fraction;
            clock_.lap();
        }
        const double gained = fraction - *first_fraction_;
        state.seconds_left.reset();
        if (gained > 0 && clock_.seconds() > least_seconds_to_judge) {
            state.seconds_left = clock_.seconds() * (1 - fraction) / gained;
        }
    });
}

void Board::restart_clock() {
    post([this](Snapshot& state) {
        first_fraction_.reset();
        state.seconds_left.reset();
    });
}

Progress Board::progress(const std::stop_token& stop) {
    return {stop, [this](double fraction, std::string_view activity) { advance(fraction, activity); },
            [this](std::string_view sentence) { note(sentence); }};
}

}  // namespace gradina

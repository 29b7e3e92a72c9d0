#include "core/base/progress.h"

#include <algorithm>
#include <cmath>

#include "core/base/error.h"

namespace gradina {

Progress::Progress(std::stop_token stop, OnAdvance on_advance, OnNote on_note)
    : stop_(std::move(stop)), on_advance_(std::move(on_advance)), on_note_(std::move(on_note)) {}

Progress Progress::part(double from, double to) const {
    Progress result = *this;
    result.from_ = std::lerp(from_, to_, from);
    result.to_ = std::lerp(from_, to_, to);
    return result;
}

void Progress::report(double fraction, std::string_view activity) const {
    if (on_advance_) on_advance_(std::lerp(from_, to_, std::clamp(fraction, 0.0, 1.0)), activity);
}

void Progress::advance(double fraction, std::string_view activity) const {
    report(fraction, activity);
    throw_if_cancelled();
}

void Progress::note(std::string_view sentence) const {
    if (on_note_) on_note_(sentence);
}

void Progress::throw_if_cancelled() const {
    if (stop_.stop_requested()) throw Cancelled();
}

}  // namespace gradina

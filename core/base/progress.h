// How long work tells its caller where it is, and learns that it should stop.
#pragma once

#include <functional>
#include <stop_token>
#include <string_view>

namespace gradina {

// Cheap to copy. A default one reports to nobody and never stops. The listeners may be called from any thread.
class Progress {
public:
    using OnAdvance = std::function<void(double fraction, std::string_view activity)>;
    using OnNote = std::function<void(std::string_view sentence)>;

    Progress() = default;
    Progress(std::stop_token stop, OnAdvance on_advance, OnNote on_note);

    // The part of this work between two fractions; its own fractions run from 0 to 1.
    [[nodiscard]] Progress part(double from, double to) const;

    void report(double fraction, std::string_view activity) const;

    // Reports, then throws Cancelled if the work should stop.
    void advance(double fraction, std::string_view activity) const;

    // Tells the user something that does not stop the work, such as a skipped photo.
    void note(std::string_view sentence) const;

    void throw_if_cancelled() const;
    [[nodiscard]] const std::stop_token& stop_token() const { return stop_; }

private:
    std::stop_token stop_;
    OnAdvance on_advance_;
    OnNote on_note_;
    double from_ = 0;
    double to_ = 1;
};

}  // namespace gradina

// Tells a job's progress: a bar that is redrawn in place on a terminal, and plain lines anywhere else.
#pragma once

#include <iosfwd>
#include <optional>

#include "core/base/stopwatch.h"
#include "core/project/snapshot.h"

namespace gradina {

class ProgressPrinter {
public:
    // `columns` is the terminal's width, or 0 if the stream is no terminal.
    ProgressPrinter(std::ostream& out, int columns) : out_(out), columns_(columns) {}

    void print(const Snapshot& snapshot);

private:
    void print_line(std::string_view line);
    void print_progress(const Snapshot& snapshot);

    std::ostream& out_;
    int columns_;
    std::size_t notes_printed_ = 0;
    std::array<bool, stages.size()> announced_{};
    std::optional<Stage> stage_;
    int tenths_printed_ = -1;
    bool bar_shown_ = false;
    Stopwatch since_progress_;
    Stopwatch since_start_;
};

}  // namespace gradina

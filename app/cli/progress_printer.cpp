#include "app/cli/progress_printer.h"

#include <algorithm>
#include <array>
#include <ctime>
#include <ostream>
#include <utility>

#include "app/wording.h"
#include "core/base/format.h"
#include "core/project/names.h"

namespace gradina {
namespace {

constexpr int bar_cells = 20;
constexpr double seconds_between_bars = 0.1;
constexpr double least_seconds_between_lines = 2;
constexpr double most_seconds_between_lines = 30;

std::string clock_time_in(double seconds) {
    const std::time_t then = std::time(nullptr) + static_cast<std::time_t>(seconds);
    std::tm local{};
    localtime_r(&then, &local);
    return formatted("{:02}:{:02}", local.tm_hour, local.tm_min);
}

std::string describe_progress(const Snapshot& snapshot) {
    std::string text = formatted("{:3}%  ", static_cast<int>(100 * snapshot.fraction));
    if (const auto& left = snapshot.seconds_left) {
        text += formatted("{}, until {}  ", say_time_left(*left), clock_time_in(*left));
    }
    return text + snapshot.activity;
}

std::string describe_result(const Snapshot& snapshot, Stage stage) {
    if (stage == Stage::import) return formatted(": {} frames", snapshot.capture->frames.size());
    if (stage == Stage::solve) {
        return formatted(": {} of {} views", snapshot.solution->scene.views.size(), snapshot.solution->total_views);
    }
    if (stage == Stage::train)
        return formatted(": {} iterations on {}", say_count(snapshot.totals.iterations), snapshot.devices);
    return "";
}

}  // namespace

void ProgressPrinter::print(const Snapshot& snapshot) {
    for (const Stage stage : stages) {
        const StageStatus& status = snapshot.status(stage);
        if (!status.done || std::exchange(announced_[static_cast<std::size_t>(stage)], true)) continue;
        const bool earlier = status.seconds > since_start_.seconds();
        print_line(formatted("{:<7}done in {}{}{}", name_of(stage), say_duration(status.seconds),
                             earlier ? " (earlier work included)" : "", describe_result(snapshot, stage)));
        if (stage == Stage::train && snapshot.performance &&
            snapshot.performance->advice.bottleneck != Bottleneck::none)
            print_line(snapshot.performance->advice.sentence);
    }
    for (; notes_printed_ < snapshot.log->size(); ++notes_printed_) {
        if (const Note& note = (*snapshot.log)[notes_printed_]; !note.failure) print_line(note.text);
    }
    if (snapshot.running && !snapshot.status(*snapshot.running).done) {
        print_progress(snapshot);
    } else if (std::exchange(bar_shown_, false)) {
        out_ << "\r\033[K" << std::flush;
    }
}

void ProgressPrinter::print_line(std::string_view line) {
    if (std::exchange(bar_shown_, false)) out_ << "\r\033[K";
    out_ << line << '\n' << std::flush;
}

void ProgressPrinter::print_progress(const Snapshot& snapshot) {
    if (std::exchange(stage_, snapshot.running) != snapshot.running) tenths_printed_ = -1;
    const std::string name = formatted("{:<7}", name_of(*stage_));
    const double waited = since_progress_.seconds();
    if (columns_ == 0) {
        const int tenths = static_cast<int>(10 * snapshot.fraction);
        if (waited < (tenths > tenths_printed_ ? least_seconds_between_lines : most_seconds_between_lines)) return;
        tenths_printed_ = tenths;
        print_line(name + describe_progress(snapshot));
    } else {
        if (bar_shown_ && waited < seconds_between_bars) return;
        const int filled = static_cast<int>(bar_cells * snapshot.fraction);
        const std::string line =
            formatted("{}[{:<{}}] {}", name, std::string(filled, '#'), bar_cells, describe_progress(snapshot));
        out_ << '\r' << line.substr(0, columns_ - 1) << "\033[K" << std::flush;
        bar_shown_ = true;
    }
    since_progress_.lap();
}

}  // namespace gradina

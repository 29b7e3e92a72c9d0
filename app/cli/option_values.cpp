#include "app/cli/option_values.h"

#include <cmath>

#include "app/devices.h"
#include "app/wording.h"

namespace gradina {

double parse_duration(Text option, Text typed) {
    return understood(read_duration(typed), option, "a time such as 90s, 5m or 1h30m", typed);
}

int parse_count(Text option, Text typed) {
    return understood(read_count(typed), option, "a whole number such as 50000 or 50k", typed);
}

int parse_pixels(Text option, Text typed) {
    const int count = parse_count(option, typed);
    return typed.ends_with('k') || typed.ends_with('K') ? std::lround(std::min(count, 1'000'000) * 1.024) : count;
}

std::optional<int> parse_batch(Text option, Text typed) {
    return typed == "auto" ? std::nullopt : std::optional(parse_count(option, typed));
}

// The least batch depends on the method, so it is checked later.
void try_out(const std::function<void(Settings&)>& change) {
    Settings trial;
    change(trial);
    if (trial.training.rays_per_batch < least_rays_per_batch(trial.training.method))
        trial.training.rays_per_batch.reset();
    trial.check();
}

constexpr std::array<Tunable, 4> tunables{{
    {"devices", "auto|cpu|cpu:N|0,1,...", "What to train on; cpu:N is N ranks on the CPU (auto)",
     [](Settings& s, Text, Text value) { s.devices = value; }},
    {"rays-per-batch", "N|auto", "The total over all ranks (auto)",
     [](Settings& s, Text name, Text value) { s.training.rays_per_batch = parse_batch(name, value); }},
    {"accumulate", "N", "Batches to a step (1)",
     [](Settings& s, Text name, Text value) { s.training.accumulation = parse_count(name, value); }},
    {"exchange", "sparse|dense", "What the ranks of a classic method send each other (sparse)",
     [](Settings& s, Text name, Text value) { s.training.exchange = parse_choice<GradientExchange>(name, value); }},
}};

Cue parse_cue(Text typed) {
    const std::size_t colon = typed.find(':');
    const std::size_t equals = typed.find('=', colon);
    const std::string name = equals == std::string::npos ? "" : typed.substr(colon + 1, equals - colon - 1);
    const auto* tunable = std::ranges::find(tunables, name, &Tunable::name);
    if (tunable == tunables.end()) {
        throw Error(
            "--at takes a time or a percentage, then devices, rays-per-batch, accumulate or exchange, as in "
            "30s:devices=0,1, not \"{}\".",
            typed);
    }
    Cue cue{.change = [=](Settings& s) { tunable->apply(s, name, typed.substr(equals + 1)); }};
    if (const std::string when = typed.substr(0, colon); when.ends_with('%')) {
        const std::optional<double> percent = read_positive(when.substr(0, colon - 1));
        cue.progress =
            understood(percent < 100 ? percent : std::nullopt, "--at", "a percentage between 0 and 100", when) / 100;
    } else {
        cue.seconds = parse_duration("--at", when);
    }
    try_out(cue.change);
    if (name == "devices") choose_devices(typed.substr(equals + 1));
    return cue;
}

}  // namespace gradina

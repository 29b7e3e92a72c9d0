// What is typed after an option. Each function throws an Error that says what the option takes.
#pragma once

#include <algorithm>
#include <array>
#include <cctype>

#include "app/cli/request.h"
#include "core/base/error.h"
#include "core/project/names.h"

namespace gradina {

using Text = const std::string&;

template <class T>
T understood(const std::optional<T>& value, Text option, std::string_view wanted, Text typed) {
    if (!value) throw Error("{} takes {}, not \"{}\".", option, wanted, typed);
    return *value;
}

double parse_duration(Text option, Text typed);
int parse_count(Text option, Text typed);
int parse_pixels(Text option, Text typed);  // "4k" is 4096 to anybody who makes textures
std::optional<int> parse_batch(Text option, Text typed);
Cue parse_cue(Text typed);

// Such as "draft|standard|fine".
template <Named T>
std::string choices_of() {
    std::string list;
    for (const char* name : names_of(T{})) list.append(list.empty() ? "" : "|").append(name);
    return list;
}

template <Named T>
T parse_choice(Text option, Text typed) {
    std::string lower = typed;
    std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return understood(named<T>(lower), option, choices_of<T>(), typed);
}

// Refuses a value that no project could take.
void try_out(const std::function<void(Settings&)>& change);

// An option that can change while training runs.
struct Tunable {
    const char* name;
    const char* kind;
    const char* help;
    void (*apply)(Settings&, Text name, Text value);
};

extern const std::array<Tunable, 4> tunables;

}  // namespace gradina

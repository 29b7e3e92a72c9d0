// Judges a solve, and words the result for the user.
#pragma once

#include <string>
#include <vector>

#include "core/solve/bundle.h"
#include "core/solve/matching.h"
#include "core/solve/solution.h"

namespace gradina {

constexpr int least_views = 3;

// What the frames show, before any camera is placed.
struct Evidence {
    std::vector<Features> features;
    std::vector<FramePair> pairs;
    std::vector<Track> tracks;
    double unit = 1;  // the usual Features::unit
};

struct Diagnosis {
    std::string fault;      // why the solve must not be trained on, and what to do; empty if it is sound
    bool hopeless = false;  // more effort would not help
};

Diagnosis diagnose(const Bundle& bundle, const Evidence& evidence);

// In pixels; 0 without points.
double mean_error(const Bundle& bundle);

// Sets `coverage`, `thin` and `verdict` from the rest.
void sum_up(Solution& solution);

}  // namespace gradina

// What training has measured, for plots. Its size is bounded however long the run: old samples are merged.
#pragma once

#include <string>
#include <vector>

#include "core/train/training.h"

namespace gradina {

// Sums over neighbouring iterations.
struct Sample {
    double end = 0;  // in seconds of training
    double iterations = 0;
    double seconds = 0;
    double all_reduce_seconds = 0;
    double rays = 0;
    double loss = 0;

    [[nodiscard]] double iteration_ms() const { return 1000 * seconds / iterations; }
    [[nodiscard]] double all_reduce_ms() const { return 1000 * all_reduce_seconds / iterations; }
    [[nodiscard]] double rays_per_batch() const { return rays / iterations; }
    [[nodiscard]] double rays_per_second() const { return rays / seconds; }
    [[nodiscard]] double mean_loss() const { return loss / iterations; }
};

// On views left out of training.
struct Score {
    double end = 0;
    double psnr = 0;
};

// A change that the user made.
struct Mark {
    double end = 0;
    std::string label;
};

struct History {
    static constexpr std::size_t most_entries = 512;

    std::vector<Sample> samples;
    std::vector<Score> scores;
    std::vector<Mark> marks;
    double sample_seconds = 0.1;

    // `end` is the training time so far. Says whether a new sample was begun.
    bool add(const Iteration& iteration, double end);
    void add(const Score& score);
    void add(Mark mark);

    // Forgets what came after the checkpoint that training went back to.
    void rewind(double end);

    [[nodiscard]] std::string csv() const;
};

}  // namespace gradina

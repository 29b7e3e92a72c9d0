// What training has measured, for plots. Its size is bounded however long the run: old samples are merged.
#pragma once

#include <string>
#include <vector>

#include "core/train/training.h"

namespace gradina {

struct RankSample {
    double iterations = 0;
    RankTimes times;
    DeviceReading reading;  // the latest
};

// Sums over neighbouring iterations, of the mean over ranks. The phases are those of RankTimes.
struct Sample {
    double end = 0;  // in seconds of training
    double iterations = 0;
    double seconds = 0;
    double all_reduce_seconds = 0;
    double rays = 0;
    double loss = 0;
    double compute_seconds = 0;
    double exposed_seconds = 0;
    double waiting_seconds = 0;
    double host_seconds = 0;
    double bytes_sent = 0;
    double utilisation = 0;  // a sum over the readings
    double readings = 0;
    std::vector<RankSample> ranks;  // not kept from one sitting to the next

    [[nodiscard]] double ms(double sum) const { return 1000 * sum / iterations; }
    [[nodiscard]] double mean_utilisation() const { return readings > 0 ? utilisation / readings : 0; }
    [[nodiscard]] double iteration_ms() const { return ms(seconds); }
    [[nodiscard]] double all_reduce_ms() const { return ms(all_reduce_seconds); }
    [[nodiscard]] double rays_per_batch() const { return rays / iterations; }
    [[nodiscard]] double rays_per_second() const { return rays / seconds; }
    [[nodiscard]] double mean_loss() const { return loss / iterations; }
};

// On views left out of training.
struct Score {
    double end = 0;
    double psnr = 0;
};

// A change that the user or Auto made, or a lost rank.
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
    void add(const std::vector<DeviceStatus>& devices);  // to the latest sample
    void add(const Score& score);
    void add(Mark mark);

    // Forgets what came after the checkpoint that training went back to.
    void rewind(double end);

    [[nodiscard]] std::string csv() const;
};

}  // namespace gradina
